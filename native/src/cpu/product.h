// What the tuned GEMM's parts hand one another: a product of strided matrices, and the kernels that
// compute one on a single thread.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define GEMMLAB_X86_64
#endif

namespace gemmlab::cpu {

constexpr int kCacheLineBytes = 64;

// A product with at most this many columns is limited by memory, and is not worth packing.
constexpr int kThinColumns = 5;

constexpr int64_t CeilDiv(int64_t value, int64_t divisor) {
  return (value + divisor - 1) / divisor;
}

// A view of a matrix. One of its strides is 1, and transposing only swaps them.
template <class T>
struct Matrix {
  T* data;
  int64_t row_stride, column_stride;

  T& operator()(int64_t row, int64_t column) const {
    return data[row * row_stride + column * column_stride];
  }
  // The part whose top left corner is (row, column).
  Matrix From(int64_t row, int64_t column) const {
    return {&(*this)(row, column), row_stride, column_stride};
  }
  Matrix Transposed() const { return {data, column_stride, row_stride}; }
  bool IsColumnMajor() const { return row_stride == 1; }
};

// c (m x n) = alpha * a (m x k) * b (k x n) + beta * c.
template <class T>
struct Product {
  int64_t m, n, k;
  T alpha, beta;
  Matrix<const T> a, b;
  Matrix<T> c;

  // The product that gives rows x columns of c, from (row, column) on.
  Product Part(int64_t row, int64_t column, int64_t rows, int64_t columns) const {
    return {rows, columns, k, alpha, beta, a.From(row, 0), b.From(0, column), c.From(row, column)};
  }
  // The `depth` terms of every sum from `first` on. Only the first slice scales c by beta; the
  // later ones add to it.
  Product Slice(int64_t first, int64_t depth) const {
    return {m, n, depth, alpha, first == 0 ? beta : T{1}, a.From(0, first), b.From(first, 0), c};
  }
  // The same work, seen as c' = b' * a'.
  Product Transposed() const {
    return {n, m, k, alpha, beta, b.Transposed(), a.Transposed(), c.Transposed()};
  }
  // Finishes c from a * b, which is in `sums`, column-major.
  void WriteResult(const T* sums, int64_t sums_stride) const {
    for (int64_t j = 0; j < n; ++j) {
      for (int64_t i = 0; i < m; ++i) {
        const T scaled = alpha * sums[i + j * sums_stride];
        c(i, j) = beta == 0 ? scaled : scaled + beta * c(i, j);
      }
    }
  }
};

// Memory that starts on a cache line and only ever grows, so repeated calls allocate nothing.
template <class T>
class Scratch {
 public:
  // Room for `count` elements. What it held may be lost.
  T* Reserve(int64_t count) {
    const size_t bytes = static_cast<size_t>(count) * sizeof(T);
    if (bytes > capacity_bytes_) {
      size_t space = bytes + kCacheLineBytes;
      storage_.reset(new std::byte[space]);
      void* start = storage_.get();
      aligned_ = static_cast<T*>(std::align(kCacheLineBytes, bytes, start, space));
      capacity_bytes_ = bytes;
    }
    return aligned_;
  }

 private:
  std::unique_ptr<std::byte[]> storage_;
  T* aligned_ = nullptr;
  size_t capacity_bytes_ = 0;
};

// The single-threaded kernels of one instruction set.
template <class T>
struct Kernels {
  // The tile of c that `packed` keeps in registers. Threads share out whole tiles.
  int tile_rows, tile_columns;
  // For any product with a column-major c.
  void (*packed)(const Product<T>&);
  // For n <= kThinColumns.
  void (*thin)(const Product<T>&);
};

template <class T>
Kernels<T> PortableKernels();
#ifdef GEMMLAB_X86_64
template <class T>
Kernels<T> Avx2Kernels();
template <class T>
Kernels<T> Avx512Kernels();
#endif

}  // namespace gemmlab::cpu
