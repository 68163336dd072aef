// From Hopper on, a kernel can be launched while the one before it still runs, which hides the
// microsecond or two that a launch takes. Call this before touching global memory: it waits until
// that kernel has finished, and lets the next one be launched in turn.
#pragma once

__device__ inline void AwaitEarlierKernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}
