// Programmatic dependent launch. From Hopper on, a kernel can be launched while the one before it
// still runs, which hides the microsecond or two that a launch takes.
#pragma once

namespace gemmlab {

// Call this before touching global memory. It waits until the kernel before has finished.
__device__ inline void WaitForPriorGrid() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// The same for a kernel so short that its index arithmetic counts. The assembler would move the
// wait ahead of that arithmetic, but it does not move it out of a loop. This one runs once.
__device__ inline void WaitAfterIndexing() {
  do WaitForPriorGrid();
  while (gridDim.z == 0);
}

// The next kernel is launched once every block of this one has said so, or has ended.
__device__ inline void LaunchDependents() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

}  // namespace gemmlab

// Both, under the name that users' files know.
__device__ inline void AwaitEarlierKernel() {
  gemmlab::WaitForPriorGrid();
  gemmlab::LaunchDependents();
}
