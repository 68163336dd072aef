// Threads that outlive a call, because starting one costs as much as a small GEMM.
#pragma once

#include <cstdint>
#include <functional>

namespace gemmlab::cpu {

// Calls `body` once for each task in [0, tasks), on at most `threads` threads, the caller's among
// them, and returns when all are done. If tasks throw, the first exception is rethrown then.
// Calls may be nested or concurrent. The pool never delays the process's exit.
void ParallelFor(int64_t tasks, int threads, const std::function<void(int64_t task)>& body);

}  // namespace gemmlab::cpu
