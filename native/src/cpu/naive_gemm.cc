// cpu-naive: one dot product for each element of C.
//
// Every multiply-add needs two loads and waits for the one before it, and a walk along a row of a
// column-major matrix uses one element of each cache line. tuned_gemm.cc mends all three.
#include "gemm.h"

namespace gemmlab::cpu {

template <class T>
void NaiveGemm(const Gemm<T>& gemm) {
  for (int64_t j = 0; j < gemm.n; ++j) {
    for (int64_t i = 0; i < gemm.m; ++i) {
      T sum = 0;
      for (int64_t p = 0; p < gemm.k; ++p) {
        const T a = gemm.trans_a ? gemm.a[p + i * gemm.lda] : gemm.a[i + p * gemm.lda];
        const T b = gemm.trans_b ? gemm.b[j + p * gemm.ldb] : gemm.b[p + j * gemm.ldb];
        sum += a * b;
      }
      T& c = gemm.c[i + j * gemm.ldc];
      c = gemm.beta == 0 ? gemm.alpha * sum : gemm.alpha * sum + gemm.beta * c;
    }
  }
}

template void NaiveGemm(const Gemm<float>&);
template void NaiveGemm(const Gemm<double>&);

}  // namespace gemmlab::cpu
