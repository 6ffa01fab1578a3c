// Blocks and grids of two and three axes, with twins on fewer and more blocks than batches.
// DEFINE: %{run} = %differential %s --levels=1,2 --seeds=1 pixels=random:4000:0:255 \
// DEFINE:   bins=zeros:256 rows=zeros:40 total=[0]
// RUN: %{run} --grid=4,3 --block=16,16 w=61 h=37 d=1
// RUN: %{run} --grid=35,2,2 --block=3,5,2 w=103 h=9 d=3 --coarse-blocks=5
// RUN: %{run} --grid=17,2 --block=4,4 w=68 h=8 d=1 --coarse-blocks=11 --only=cuda

__global__ void survey(const unsigned char *pixels, int *bins, int *rows, int *total, int w, int h,
                       int d) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= w || y >= h || z >= d)
    return;
  unsigned char pixel = pixels[(z * h + y) * w + x];
  bins[pixel]++;
  rows[y] += pixel;
  *total += gridDim.y + z;
}
