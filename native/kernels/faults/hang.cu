// For tests: waits for an input to leave the range ±1, which it never does.
#include "gemm.cuh"

extern "C" __global__ void gemm(GEMM_PARAMETERS) {
  while (*static_cast<const volatile Input*>(a) < 2) continue;
  *c = alpha;
}
