// Row sums of a column-major m×n matrix: one thread a row, with the sum kept in global memory.
//
// Every step reads the sum back and writes it again, and must wait for the step before it.
#include "gemm.cuh"

// `volatile` keeps the compiler from moving the sum into a register, which is the next lesson.
extern "C" __global__ void rowsum(int m, int n, const Input* a, int lda, volatile Output* sums) {
  const Offset row = Offset(blockIdx.x) * blockDim.x + threadIdx.x;
  if (row >= m) return;

  sums[row] = 0;
  for (Offset column = 0; column < n; ++column) sums[row] = sums[row] + a[row + column * lda];
}
