// The kernels that the benchmark gives to kerf, as a person would first write them. All race.

__global__ void sum(const float *x, float *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    *total += x[i];
}

__global__ void dot(const float *x, const float *y, float *total, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  *total += x[i] * y[i];
}

__global__ void maximum(const float *x, float *best, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > *best)
    *best = x[i];
}

__global__ void count_if(const float *x, int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > 0)
    ++*count;
}

__global__ void moments(const float *x, float *sums, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    float v = x[i];
    sums[0] += v;
    sums[1] += v * v;
  }
}

__global__ void histogram(const int *key, int *bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    bins[key[i]]++;
}

__global__ void byte_histogram(const unsigned char *bytes, int *bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    bins[bytes[i]]++;
}

__global__ void image_histogram(const unsigned char *pixels, int *bins, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  bins[pixels[y * width + x]]++;
}

__global__ void append(const float *x, float *out, int *count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n && x[i] > 0)
    out[(*count)++] = x[i];
}

__global__ void scatter(const int *key, const float *x, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[key[i]] += x[i];
}

__global__ void kmeans(const int *label, const float *points, float *sums, int *members, int dims,
                       int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  int cluster = label[i];
  for (int d = 0; d < dims; ++d)
    sums[cluster * dims + d] += points[i * dims + d];
  members[cluster]++;
}

// Checked and not timed: threads leave a loop in different rounds, some by returning.
__global__ void divergent(const int *key, int *bins, int *rounds, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  for (int rest = key[i]; rest > 0; rest /= 3) {
    if (rest % 7 == 0)
      return;
    ++*rounds;
  }
  bins[key[i]]++;
}
