// Every form of structured control flow keeps its meaning in MSL.
// RUN: %differential %s --grid=1 --block=12 out=zeros:12

__global__ void flow(int *out) {
  int t = threadIdx.x, sum = 0;
  for (int i = 0, j = 9; i < j; ++i, --j) {
    if (i == t)
      continue;
    else if (j == t)
      break;
    sum += i * j;
  }
  do
    sum += 3;
  while (sum % 4 != 0);
  switch (t % 4) {
  case 0:
    sum *= 2;
  case 1:
    sum += 1;
    break;
  default:
    if (int half = sum / 2; half > 20)
      sum = half;
  }
  int weights[3] = {2, 5};
  for (int &w : weights)
    sum += ++w;
  while (true)
    if (++sum % 7 == 0 || (t > 8 && sum % 5 == 0))
      break;
  out[t] = t & 1 ? sum : -sum;
}
