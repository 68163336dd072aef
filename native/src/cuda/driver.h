// What the CUDA parts of the addon share. An engine uses one card and one stream.
#pragma once

#include "binding.h"
#include "vendor.h"

namespace gemmlab {

// Throws for any status but success. Every driver call goes through here.
void CheckCuda(int status);

void* Stream();

// Owns a vendor's handle, and destroys it with the vendor's function.
template <auto& kDestroy, class T = void*>
class Owned {
 public:
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (handle_) kDestroy(handle_);
  }

  T* out() { return &handle_; }
  operator T() const { return handle_; }

 private:
  T handle_{};
};

}  // namespace gemmlab
