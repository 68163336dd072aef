// Does not compile: a name is misspelt.
//
//! precision: fp32
//! tile: 16, 16
//! block: 16, 16

extern "C" __global__ void gemm(int m, int n, int k, float alpha, const float* a, int lda,
                                const float* b, int ldb, float beta, float* c, int ldc) {
  const int row = blockIdx.x * 16 + threadIdx.x;
  const int column = blockIdx.y * 16 + threadIdx.y;
  if (row >= m || column >= n) return;

  float sum = 0;
  for (int l = 0; l < k; ++l) sum += a[row + l * lda] * b[l + colunm * ldb];
  float& out = c[row + column * ldc];
  out = beta == 0 ? alpha * sum : alpha * sum + beta * out;
}
