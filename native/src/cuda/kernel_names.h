// Which kernels a captured graph launches.
#pragma once

#include <string>

namespace gemmlab {

// Their demangled names, a line each. Throws if the driver cannot name one, as before CUDA 12.3.
std::string KernelNamesIn(void* graph);

}  // namespace gemmlab
