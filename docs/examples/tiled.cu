// Right at every size. A block stages strips of A and B in shared memory, and each of its 16×16
// threads keeps a patch of C in registers. The header asks for four tile shapes to be tried.
//
//! precision: fp32
//! BM = 64, 128
//! BN = 64, 128
//! BK = 16
//! tile: BM, BN
//! block: 16, 16

constexpr int kSide = 16;
constexpr int kRows = BM / kSide, kColumns = BN / kSide;

extern "C" __global__ void gemm(int m, int n, int k, float alpha, const float* a, int lda,
                                const float* b, int ldb, float beta, float* c, int ldc) {
  __shared__ float strip_a[BK][BM], strip_b[BN][BK];
  const int top = blockIdx.x * BM, left = blockIdx.y * BN;
  const int thread = threadIdx.x + threadIdx.y * kSide;

  float sums[kRows][kColumns] = {};
  for (int start = 0; start < k; start += BK) {
    // Past the edges of A and B the strips hold zeros, which add nothing.
    for (int e = thread; e < BM * BK; e += kSide * kSide) {
      const long long row = top + e % BM, depth = start + e / BM;
      strip_a[e / BM][e % BM] = row < m && depth < k ? a[row + depth * lda] : 0;
    }
    for (int e = thread; e < BN * BK; e += kSide * kSide) {
      const long long depth = start + e % BK, column = left + e / BK;
      strip_b[e / BK][e % BK] = depth < k && column < n ? b[depth + column * ldb] : 0;
    }
    __syncthreads();  // The strips are whole before anyone reads them.

#pragma unroll
    for (int l = 0; l < BK; ++l) {
#pragma unroll
      for (int i = 0; i < kRows; ++i) {
#pragma unroll
        for (int j = 0; j < kColumns; ++j) {
          sums[i][j] += strip_a[l][threadIdx.x + i * kSide] * strip_b[threadIdx.y + j * kSide][l];
        }
      }
    }
    __syncthreads();  // Everyone has read them before they are overwritten.
  }

#pragma unroll
  for (int i = 0; i < kRows; ++i) {
#pragma unroll
    for (int j = 0; j < kColumns; ++j) {
      const long long row = top + threadIdx.x + i * kSide, column = left + threadIdx.y + j * kSide;
      if (row >= m || column >= n) continue;
      float& out = c[row + column * ldc];
      // With beta = 0, C may hold NaN, so it must not be read.
      out = beta == 0 ? alpha * sums[i][j] : alpha * sums[i][j] + beta * out;
    }
  }
}
