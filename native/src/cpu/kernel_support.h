// What the kernel templates need from the compiler.
//
// The kernels are written once, over a type V that describes an instruction set's vectors:
//
//   Scalar, Vector, kLanes        the element, a register of them, and how many that is
//   Load, Store, Broadcast        to and from memory, which need not be aligned
//   Multiply, MultiplyAdd         a * b, and a * b + c
//   kTileVectors, kTileColumns    the tile of C that fits in the registers
//   kBlockRows, kBlockDepth       the block of A that fits in the L2 cache
//
// Each kernels_*.cc defines its V, and GEMMLAB_INSTRUCTIONS before any include. Only functions
// marked GEMMLAB_TARGET may use those instructions. A compiler flag would also let them into the
// standard library's inline functions, which the linker shares with code that runs on any CPU.
#pragma once

#include "product.h"

#ifdef GEMMLAB_X86_64
#include <immintrin.h>
#endif

#if defined(GEMMLAB_X86_64) && defined(GEMMLAB_INSTRUCTIONS) && \
    (defined(__GNUC__) || defined(__clang__))
#define GEMMLAB_TARGET __attribute__((target(GEMMLAB_INSTRUCTIONS)))
#else
#define GEMMLAB_TARGET  // MSVC accepts any intrinsic anywhere.
#endif

// An array of vectors can live in registers only if every loop over it is unrolled.
#ifdef __GNUC__
#define GEMMLAB_UNROLL _Pragma("GCC unroll 16")
#define GEMMLAB_UNROLL_BY_4 _Pragma("GCC unroll 4")
#else
#define GEMMLAB_UNROLL
#define GEMMLAB_UNROLL_BY_4
#endif

// Keeps a function's registers to itself, so that its caller's variables cannot crowd them.
#ifdef __GNUC__
#define GEMMLAB_NOINLINE __attribute__((noinline))
#else
#define GEMMLAB_NOINLINE __declspec(noinline)
#endif

namespace gemmlab::cpu {

// Starts bringing a cache line in, without waiting for it.
inline void Prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
#elif defined(GEMMLAB_X86_64)
  _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace gemmlab::cpu
