// Scales each row so that it sums to 1, and counts the values in all of them.

__global__ void sum_rows(const float *const *rows, const int *lengths, float *sums, int *count) {
  const float *row = rows[blockIdx.x];
  if (!row)
    return;
  for (int i = threadIdx.x; i < lengths[blockIdx.x]; i += blockDim.x) {
    sums[blockIdx.x] += row[i];
    *count += 1;
  }
}

__global__ void normalise(float **rows, const int *lengths, const float *sums) {
  for (int i = threadIdx.x; i < lengths[blockIdx.x]; i += blockDim.x)
    rows[blockIdx.x][i] /= sums[blockIdx.x];
}
