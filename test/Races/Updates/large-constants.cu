// Numbers beyond 31 bits in a guard must not make the solver think that no thread passes it.
// RUN: %differential %s --grid=2 --block=8 limit=5000000000 total=[0,0]
// RUN: kerf %s -O0 2>&1 >/dev/null | grep -c 'lost-update' | grep -x 2
__global__ void k(long long limit, int *total) {
  unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  if (4294967295u % (id + 1))
    total[0] += id;
  if (limit > 3000000000ll && limit < 8589934592ll + id)
    total[1] += id;
}
