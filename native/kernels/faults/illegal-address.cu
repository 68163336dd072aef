// For tests: writes a terabyte past the end of C, which ends the CUDA context.
#include "gemm.cuh"

extern "C" __global__ void gemm(GEMM_PARAMETERS) {
  c[(Offset(1) << 38) + threadIdx.x] = alpha;
}
