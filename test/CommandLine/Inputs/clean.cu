__global__ void scale(float* x) {
    x[blockIdx.x * blockDim.x + threadIdx.x] *= 2;
}
