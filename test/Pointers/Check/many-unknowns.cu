// A condition on many integers is not searched to the end, and an unsure answer is no error.
// RUN: kerf --check %s 2>&1 | FileCheck %s --implicit-check-not=error:
// CHECK: warning: {{.*}}[uninitialized-pointer]
__global__ void subset_sum(const bool *b, int *out) {
  int *p;
  int sum = 9984766 * b[0] + 6376262 * b[1] + 14413634 * b[2] + 17906596 * b[3] +
            4198782 * b[4] + 2441844 * b[5] + 17744824 * b[6] + 10702476 * b[7] +
            9862842 * b[8] + 8433864 * b[9] + 17779424 * b[10] + 17983760 * b[11] +
            15325624 * b[12] + 7053848 * b[13] + 9782010 * b[14] + 7087602 * b[15] +
            19555048 * b[16] + 15084104 * b[17] + 2508240 * b[18] + 4148538 * b[19] +
            7348574 * b[20] + 3435760 * b[21] + 12108864 * b[22] + 3040580 * b[23];
  if (sum != 122153934)
    p = out;
  p[threadIdx.x] = 1;
}
