// The kernels for any processor. They use the 128-bit vectors that every 64-bit processor has
// (SSE2, NEON), through the compiler's own vector type or, where there is none, loops over a small
// array.
#include <array>
#include <cstring>

#include "packed_kernel.h"
#include "thin_kernel.h"

namespace gemmlab::cpu {
namespace {

template <class T>
struct Portable {
  using Scalar = T;
  static constexpr int kLanes = 16 / sizeof(T);
  // 8 registers of sums, which leaves room for the products where there is no fused multiply-add.
  static constexpr int kTileVectors = 2;
  static constexpr int kTileColumns = 4;
  // A block of A takes 128 KiB, half of a small L2 cache.
  static constexpr int kBlockRows = 16 * kTileVectors * kLanes;
  static constexpr int kBlockDepth = 256;

#ifdef __GNUC__
  typedef T Vector __attribute__((vector_size(kLanes * sizeof(T))));
#else
  using Vector = std::array<T, kLanes>;
#endif

  static Vector Load(const T* from) {
    Vector value;
    std::memcpy(&value, from, sizeof value);
    return value;
  }
  static void Store(T* to, Vector value) { std::memcpy(to, &value, sizeof value); }
  static Vector Broadcast(T value) {
    Vector values{};
    for (int i = 0; i < kLanes; ++i) values[i] = value;
    return values;
  }
#ifdef __GNUC__
  static Vector Multiply(Vector a, Vector b) { return a * b; }
  static Vector MultiplyAdd(Vector a, Vector b, Vector c) { return a * b + c; }
#else
  static Vector Multiply(Vector a, Vector b) {
    for (int i = 0; i < kLanes; ++i) a[i] *= b[i];
    return a;
  }
  static Vector MultiplyAdd(Vector a, Vector b, Vector c) {
    for (int i = 0; i < kLanes; ++i) c[i] += a[i] * b[i];
    return c;
  }
#endif
};

}  // namespace

template <class T>
Kernels<T> PortableKernels() {
  using Packed = PackedKernel<Portable<T>>;
  return {Packed::kTileRows, Packed::kTileColumns, Packed::Run, ThinKernel<Portable<T>>::Run};
}

template Kernels<float> PortableKernels();
template Kernels<double> PortableKernels();

}  // namespace gemmlab::cpu
