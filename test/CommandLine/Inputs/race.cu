__global__ void shift(float* x) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    x[i] = x[i + 1];
}
