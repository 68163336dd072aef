// The CPU as a device: the same memory and replay functions as cuda/driver.cc has.
#include "host/device.h"

#include <chrono>

#include "binding.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

namespace gemmlab {
namespace {

// Mapped, not allocated: Electron's allocator aborts on a block above about 2 GB.
struct Memory : Resource {
  explicit Memory(size_t bytes) : bytes(bytes) {
#ifdef _WIN32
    address = VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (!address) throw std::bad_alloc();
#else
    address = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED) throw std::bad_alloc();
#endif
  }

  ~Memory() override {
#ifdef _WIN32
    VirtualFree(address, 0, MEM_RELEASE);
#else
    munmap(address, bytes);
#endif
  }

  void* address;
  size_t bytes;
};

struct Replay : Resource {
  std::vector<std::function<void()>> work;
  double elapsed_ms = 0;
};

Replay* recording = nullptr;

std::unique_ptr<Replay> Record(Napi::Function enqueue) {
  auto replay = std::make_unique<Replay>();
  recording = replay.get();
  try {
    enqueue.Call({});
  } catch (...) {
    recording = nullptr;
    throw;
  }
  recording = nullptr;
  return replay;
}

void Start(Replay& replay) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  for (const auto& work : replay.work) work();
  replay.elapsed_ms = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

void Fill(void* address, int byte, size_t bytes) {
  EnqueueOnHost([=] { std::memset(address, byte, bytes); });
}

void Copy(void* to, void* from, size_t bytes) {
  EnqueueOnHost([=] { std::memcpy(to, from, bytes); });
}

}  // namespace

void EnqueueOnHost(std::function<void()> work) {
  if (recording) {
    recording->work.push_back(std::move(work));
  } else {
    work();
  }
}

void ExportHostDevice(Napi::Object target) {
  Export(target, "allocate", +[](size_t bytes) { return std::make_unique<Memory>(bytes); });
  Export(target, "addressOf", +[](Memory& memory) { return memory.address; });
  Export(target, "synchronize", +[] {});
  Export(target, "fill", Fill);
  Export(target, "copy", Copy);
  Export(target, "write", +[](void* to, Bytes from) { Copy(to, from.data, from.size); });
  Export(target, "read", +[](void* from, Bytes to) { Copy(to.data, from, to.size); });
  Export(target, "record", Record);
  Export(target, "start", Start);
  Export(target, "finish", +[](Replay& replay) { return replay.elapsed_ms; });
}

}  // namespace gemmlab
