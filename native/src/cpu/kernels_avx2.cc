// The kernels for AVX2 with FMA: 16 registers of 256 bits.
#define GEMMLAB_INSTRUCTIONS "avx2,fma"

#include "packed_kernel.h"
#include "thin_kernel.h"

#ifdef GEMMLAB_X86_64

namespace gemmlab::cpu {
namespace {

template <class T>
struct Avx2Shape {
  using Scalar = T;
  static constexpr int kLanes = 32 / sizeof(T);
  // 12 registers of sums, 2 for A and 1 for B.
  static constexpr int kTileVectors = 2;
  static constexpr int kTileColumns = 6;
  // A block of A takes 256 KiB, half of a 512 KiB L2 cache.
  static constexpr int kBlockRows = 8 * kTileVectors * kLanes;
  static constexpr int kBlockDepth = 512;
};

template <class T>
struct Avx2;

template <>
struct Avx2<float> : Avx2Shape<float> {
  using Vector = __m256;
  GEMMLAB_TARGET static Vector Load(const float* from) { return _mm256_loadu_ps(from); }
  GEMMLAB_TARGET static void Store(float* to, Vector value) { _mm256_storeu_ps(to, value); }
  GEMMLAB_TARGET static Vector Broadcast(float value) { return _mm256_set1_ps(value); }
  GEMMLAB_TARGET static Vector Multiply(Vector a, Vector b) { return _mm256_mul_ps(a, b); }
  GEMMLAB_TARGET static Vector MultiplyAdd(Vector a, Vector b, Vector c) {
    return _mm256_fmadd_ps(a, b, c);
  }
};

template <>
struct Avx2<double> : Avx2Shape<double> {
  using Vector = __m256d;
  GEMMLAB_TARGET static Vector Load(const double* from) { return _mm256_loadu_pd(from); }
  GEMMLAB_TARGET static void Store(double* to, Vector value) { _mm256_storeu_pd(to, value); }
  GEMMLAB_TARGET static Vector Broadcast(double value) { return _mm256_set1_pd(value); }
  GEMMLAB_TARGET static Vector Multiply(Vector a, Vector b) { return _mm256_mul_pd(a, b); }
  GEMMLAB_TARGET static Vector MultiplyAdd(Vector a, Vector b, Vector c) {
    return _mm256_fmadd_pd(a, b, c);
  }
};

}  // namespace

template <class T>
Kernels<T> Avx2Kernels() {
  using Packed = PackedKernel<Avx2<T>>;
  return {Packed::kTileRows, Packed::kTileColumns, Packed::Run, ThinKernel<Avx2<T>>::Run};
}

template Kernels<float> Avx2Kernels();
template Kernels<double> Avx2Kernels();

}  // namespace gemmlab::cpu

#endif  // GEMMLAB_X86_64
