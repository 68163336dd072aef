// Which vector instructions the tuned GEMM may use.
#pragma once

namespace gemmlab::cpu {

// From least to most capable.
enum class InstructionSet { kPortable, kAvx2, kAvx512 };

// The set that TunedInstructionSet() names. It stays the same for the life of the process.
InstructionSet ChosenInstructionSet();

}  // namespace gemmlab::cpu
