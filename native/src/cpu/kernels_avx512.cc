// The kernels for AVX-512: 32 registers of 512 bits.
#define GEMMLAB_INSTRUCTIONS "avx512f,avx2,fma"

#include "packed_kernel.h"
#include "thin_kernel.h"

#ifdef GEMMLAB_X86_64

namespace gemmlab::cpu {
namespace {

template <class T>
struct Avx512Shape {
  using Scalar = T;
  static constexpr int kLanes = 64 / sizeof(T);
  // 24 registers of sums, 2 for A and 1 for B.
  static constexpr int kTileVectors = 2;
  static constexpr int kTileColumns = 12;
  // A block of A takes 528 KiB, about half of a 1 MiB L2 cache.
  static constexpr int kBlockRows = 11 * kTileVectors * kLanes;
  static constexpr int kBlockDepth = 384;
};

template <class T>
struct Avx512;

template <>
struct Avx512<float> : Avx512Shape<float> {
  using Vector = __m512;
  GEMMLAB_TARGET static Vector Load(const float* from) { return _mm512_loadu_ps(from); }
  GEMMLAB_TARGET static void Store(float* to, Vector value) { _mm512_storeu_ps(to, value); }
  GEMMLAB_TARGET static Vector Broadcast(float value) { return _mm512_set1_ps(value); }
  GEMMLAB_TARGET static Vector Multiply(Vector a, Vector b) { return _mm512_mul_ps(a, b); }
  GEMMLAB_TARGET static Vector MultiplyAdd(Vector a, Vector b, Vector c) {
    return _mm512_fmadd_ps(a, b, c);
  }
};

template <>
struct Avx512<double> : Avx512Shape<double> {
  using Vector = __m512d;
  GEMMLAB_TARGET static Vector Load(const double* from) { return _mm512_loadu_pd(from); }
  GEMMLAB_TARGET static void Store(double* to, Vector value) { _mm512_storeu_pd(to, value); }
  GEMMLAB_TARGET static Vector Broadcast(double value) { return _mm512_set1_pd(value); }
  GEMMLAB_TARGET static Vector Multiply(Vector a, Vector b) { return _mm512_mul_pd(a, b); }
  GEMMLAB_TARGET static Vector MultiplyAdd(Vector a, Vector b, Vector c) {
    return _mm512_fmadd_pd(a, b, c);
  }
};

}  // namespace

template <class T>
Kernels<T> Avx512Kernels() {
  using Packed = PackedKernel<Avx512<T>>;
  return {Packed::kTileRows, Packed::kTileColumns, Packed::Run, ThinKernel<Avx512<T>>::Run};
}

template Kernels<float> Avx512Kernels();
template Kernels<double> Avx512Kernels();

}  // namespace gemmlab::cpu

#endif  // GEMMLAB_X86_64
