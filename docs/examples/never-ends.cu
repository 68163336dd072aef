// Never ends: every thread waits for a signal that none of them gives.
//
//! precision: fp32
//! tile: 16, 16
//! block: 16, 16

extern "C" __global__ void gemm(int m, int n, int k, float alpha, const float* a, int lda,
                                const float* b, int ldb, float beta, float* c, int ldc) {
  __shared__ volatile int ready;
  ready = 0;
  __syncthreads();
  // The mistake: the last thread is blockDim.x - 1.
  if (threadIdx.x == blockDim.x) ready = 1;
  while (!ready) continue;

  const int row = blockIdx.x * 16 + threadIdx.x;
  const int column = blockIdx.y * 16 + threadIdx.y;
  if (row >= m || column >= n) return;

  float sum = 0;
  for (int l = 0; l < k; ++l) sum += a[row + l * lda] * b[l + column * ldb];
  float& out = c[row + column * ldc];
  out = beta == 0 ? alpha * sum : alpha * sum + beta * out;
}
