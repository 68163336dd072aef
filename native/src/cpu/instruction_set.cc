#include "instruction_set.h"

#include <cstdlib>
#include <cstring>

#include "gemm.h"
#include "product.h"

#if defined(GEMMLAB_X86_64) && defined(_MSC_VER)
#include <immintrin.h>
#include <intrin.h>
#endif

namespace gemmlab::cpu {
namespace {

// In the order of InstructionSet.
constexpr const char* kNames[] = {"portable", "avx2", "avx512"};

#if !defined(GEMMLAB_X86_64)

InstructionSet BestSupported() {
  return InstructionSet::kPortable;
}

#elif defined(_MSC_VER)

bool HasAll(unsigned long long bits, unsigned long long wanted) {
  return (bits & wanted) == wanted;
}

// The processor must have the instructions, and the system must save their registers.
InstructionSet BestSupported() {
  constexpr int kEbx = 1, kEcx = 2;
  constexpr unsigned kFma = 1u << 12, kOsXsave = 1u << 27;  // CPUID leaf 1, ECX
  constexpr unsigned kAvx2 = 1u << 5, kAvx512F = 1u << 16;  // CPUID leaf 7, EBX
  constexpr unsigned kYmmState = 0x06, kZmmState = 0xe6;    // XCR0

  int basic[4], extended[4];
  __cpuid(basic, 1);
  if (!HasAll(basic[kEcx], kFma | kOsXsave)) return InstructionSet::kPortable;
  __cpuidex(extended, 7, 0);
  const unsigned long long saved = _xgetbv(0);
  if (!HasAll(extended[kEbx], kAvx2) || !HasAll(saved, kYmmState)) return InstructionSet::kPortable;
  if (!HasAll(extended[kEbx], kAvx512F) || !HasAll(saved, kZmmState)) return InstructionSet::kAvx2;
  return InstructionSet::kAvx512;
}

#else

InstructionSet BestSupported() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return InstructionSet::kPortable;
  }
  return __builtin_cpu_supports("avx512f") ? InstructionSet::kAvx512 : InstructionSet::kAvx2;
}

#endif

InstructionSet Choose() {
  const InstructionSet best = BestSupported();
  const char* const wanted = std::getenv("GEMMLAB_CPU_ISA");
  if (wanted == nullptr) return best;
  for (int lesser = 0; lesser < static_cast<int>(best); ++lesser) {
    if (std::strcmp(wanted, kNames[lesser]) == 0) return static_cast<InstructionSet>(lesser);
  }
  return best;
}

}  // namespace

InstructionSet ChosenInstructionSet() {
  static const InstructionSet chosen = Choose();
  return chosen;
}

const char* TunedInstructionSet() {
  return kNames[static_cast<int>(ChosenInstructionSet())];
}

}  // namespace gemmlab::cpu
