// Texture and surface objects become Metal's textures, each with a sampler if it is sampled.

// DEFINE: %{image} = '{"size":"5x3","texels":"random:15:0:1"'
// RUN: %differential %s --only=msl --levels=0 --kernel=resample --threads=6,4 out=zeros:24 \
// RUN:   image=%{image}'}' other=%{image}',"linear":true,"address":"border"}'
// RUN: %differential %s --only=msl --levels=0 --kernel=resample --threads=6,4 out=zeros:24 \
// RUN:   image=%{image}',"normalized":true,"linear":true,"address":"wrap"}' other=%{image}'}'
// RUN: %differential %s --only=msl --levels=0 --kernel=shapes --threads=4 out=zeros:4 \
// RUN:   'table={"size":"4","texels":"random:4:0:9","channel":"int"}' line=random:4:0:1 \
// RUN:   volume=random:4x2x2:0:1 layers=random:4x2x3:0:1
// RUN: %differential %s --only=msl --levels=0 --kernel=invert --threads=4,2 \
// RUN:   'pixels={"size":"4x2","texels":"random:8:0:255","channel":"uint"}' grey=random:4x2:0:1
// RUN: kerf %s --to=msl --kernel=resample 2>&1 | FileCheck %s
// RUN: %status 1 kerf %s --to=msl -DREFUSED 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: kerf %s | diff %s -

// CHECK-DAG: remark: 'other' is texture 1 of 'resample', a texture2d; sampler 1 must have
// CHECK-DAG: texture2d<float, access::sample> image {{\[\[}}texture(0)]]
// CHECK-DAG: sampler image_sampler {{\[\[}}sampler(0)]]
// CHECK-DAG: .sample(from_sampler, float2(x, y)).x

__device__ float at(cudaTextureObject_t from, float x, float y) { return tex2D<float>(from, x, y); }

__global__ void resample(float *out, cudaTextureObject_t image, cudaTextureObject_t other) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  const cudaTextureObject_t copy = other;
  float2 pair;
  tex2D(&pair, copy, x * 0.7f, y - 0.4f);
  if (x < 6)
    out[y * 6 + x] = at(image, x * 0.3f, y * 0.4f) + 2 * at(other, x, y) + pair.y;
}

__global__ void shapes(float *out, cudaTextureObject_t table, cudaTextureObject_t line,
                       cudaTextureObject_t volume, cudaTextureObject_t layers) {
  int i = threadIdx.x;
  out[i] = tex1Dfetch<int2>(table, 4 - i).y + tex1D<float>(line, i + 0.5f) +
           tex3D<float4>(volume, i, 1, 0.5f).w + tex2DLayered<float>(layers, i, 1, i % 3);
}

__global__ void invert(cudaSurfaceObject_t pixels, cudaSurfaceObject_t grey) {
  int x = threadIdx.x, y = threadIdx.y;
  uchar4 pixel = surf2Dread<uchar4>(pixels, x * 4, y);
  surf2Dwrite(pixel.x / 255.0f, grey, x * sizeof(float), y);
  surf2Dwrite(make_uchar4(255 - pixel.x, pixel.z, pixel.y, pixel.w), pixels, x * 4, y);
}

#ifdef REFUSED
struct Pair {
  cudaTextureObject_t left, right;
};

__global__ void held(float *out, Pair pair, cudaTextureObject_t maybe) {
  // REFUSED-DAG: :[[@LINE+1]]:{{.*}} only if it is a kernel's parameter
  out[threadIdx.x] = tex1D<float>(pair.left, 0);
  // REFUSED-DAG: :[[@LINE+1]]:{{.*}} 'maybe' is a texture, which can only be
  if (maybe)
    out[threadIdx.x] += tex1D<float>(maybe, 0);
}
#endif
