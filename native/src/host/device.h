#pragma once

#include <functional>

namespace gemmlab {

// Does the work now, or adds it to the replay that is being recorded, as a CUDA stream would.
void EnqueueOnHost(std::function<void()> work);

}  // namespace gemmlab
