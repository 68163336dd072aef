// Wrong only at the edge: right when m and n are multiples of 16, and at no other size.
//
//! precision: fp32
//! tile: 16, 16
//! block: 16, 16

extern "C" __global__ void gemm(int m, int n, int k, float alpha, const float* a, int lda,
                                const float* b, int ldb, float beta, float* c, int ldc) {
  // The mistake: the division rounds down, so the last, partial tiles are left out.
  if (blockIdx.x >= m / 16 || blockIdx.y >= n / 16) return;
  const int row = blockIdx.x * 16 + threadIdx.x;
  const int column = blockIdx.y * 16 + threadIdx.y;

  float sum = 0;
  for (int l = 0; l < k; ++l) sum += a[row + l * lda] * b[l + column * ldb];
  float& out = c[row + column * ldc];
  out = beta == 0 ? alpha * sum : alpha * sum + beta * out;
}
