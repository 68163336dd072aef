#include "cuda/kernel_names.h"

#include <cstdlib>

#include "cuda/driver.h"

#if __has_include(<cxxabi.h>)
#include <cxxabi.h>
#define HAS_DEMANGLER
#endif

namespace gemmlab {

using namespace vendor;

namespace {

std::string Demangled(const std::string& name) {
#ifdef HAS_DEMANGLER
  // The demangler would read a plain name such as `f` as a type.
  if (name.rfind("_Z", 0) == 0) {
    int status;
    const std::unique_ptr<char, void (*)(void*)> plain(
        abi::__cxa_demangle(name.c_str(), nullptr, nullptr, &status), std::free);
    if (plain) return plain.get();
  }
#endif
  return name;
}

// A node holds a function of one context, or a kernel that is tied to none.
std::string NameOf(void* node) {
  KernelNode launch{};
  CheckCuda(cuGraphKernelNodeGetParams_v2(node, &launch));
  const char* name = nullptr;
  if (!launch.function || cuFuncGetName(&name, launch.function) != 0) {
    CheckCuda(cuKernelGetName(&name, launch.kernel ? launch.kernel : launch.function));
  }
  if (!name) throw Failure("A kernel has no name.", Failure::kUnsupported);
  return Demangled(name);
}

}  // namespace

std::string KernelNamesIn(void* graph) {
  size_t count = 0;
  CheckCuda(cuGraphGetNodes(graph, nullptr, &count));
  std::vector<void*> nodes(count);
  CheckCuda(cuGraphGetNodes(graph, nodes.data(), &count));
  std::string names;
  for (void* node : nodes) {
    int type;
    CheckCuda(cuGraphNodeGetType(node, &type));
    if (type == kGraphKernelNode) names += NameOf(node) + "\n";
  }
  return names;
}

}  // namespace gemmlab
