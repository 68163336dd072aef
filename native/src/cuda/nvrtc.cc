// Compiles CUDA C++ on Node's thread pool, so that a kernel's variants compile side by side.
#include "binding.h"
#include "vendor.h"

namespace gemmlab {

using namespace vendor;

namespace {

void CheckNvrtc(int status) {
  if (status != 0) throw Failure(nvrtcGetErrorString(status));
}

std::string Open(const std::string& file) {
  void* library = OpenLibrary(file);
  NVRTC_FUNCTIONS(RESOLVE_FUNCTION)
  return nvrtcVersion.file();
}

std::string Version() {
  int major, minor;
  CheckNvrtc(nvrtcVersion(&major, &minor));
  return std::to_string(major) + "." + std::to_string(minor);
}

std::vector<const char*> Pointers(const std::vector<std::string>& strings) {
  std::vector<const char*> pointers;
  for (const auto& string : strings) pointers.push_back(string.c_str());
  return pointers;
}

struct Program {
  ~Program() {
    if (handle) nvrtcDestroyProgram(&handle);
  }

  template <class GetSize, class Get>
  std::vector<char> Output(GetSize& get_size, Get& get) {
    size_t size;
    CheckNvrtc(get_size(handle, &size));
    std::vector<char> output(size);
    if (size > 0) CheckNvrtc(get(handle, output.data()));
    return output;
  }

  void* handle = nullptr;
};

class Compilation : public Napi::AsyncWorker {
 public:
  explicit Compilation(Napi::Object job)
      : AsyncWorker(job.Env()),
        outcome(job.Env()),
        name_(Field<std::string>(job, "name")),
        source_(Field<std::string>(job, "source")),
        options_(ListField<std::string>(job, "options")),
        header_names_(ListField<std::string>(job, "headerNames")),
        headers_(ListField<std::string>(job, "headers")) {}

  Napi::Promise::Deferred outcome;

 private:
  void Execute() override {
    Program program;
    CheckNvrtc(nvrtcCreateProgram(&program.handle, source_.c_str(), name_.c_str(), headers_.size(),
                                  Pointers(headers_).data(), Pointers(header_names_).data()));
    compiled_ =
        nvrtcCompileProgram(program.handle, options_.size(), Pointers(options_).data()) == 0;
    log_ = program.Output(nvrtcGetProgramLogSize, nvrtcGetProgramLog);
    if (!compiled_) return;
    ptx_ = program.Output(nvrtcGetPTXSize, nvrtcGetPTX);
    cubin_ = program.Output(nvrtcGetCUBINSize, nvrtcGetCUBIN);
  }

  void OnOK() override {
    auto result = Napi::Object::New(Env());
    result["compiled"] = compiled_;
    result["log"] = log_.empty() ? "" : log_.data();
    result["ptx"] = ptx_.empty() ? "" : ptx_.data();
    result["cubin"] = ToJs(Env(), cubin_);
    outcome.Resolve(result);
  }

  void OnError(const Napi::Error& error) override { outcome.Reject(error.Value()); }

  const std::string name_, source_;
  const std::vector<std::string> options_, header_names_, headers_;
  bool compiled_ = false;
  std::vector<char> log_, ptx_, cubin_;
};

Napi::Promise Compile(Napi::Object job) {
  auto* compilation = new Compilation(job);  // An AsyncWorker deletes itself when it is done.
  compilation->Queue();
  return compilation->outcome.Promise();
}

}  // namespace

void ExportNvrtc(Napi::Object target) {
  Export(target, "open", Open);
  Export(target, "preload", +[](const std::string& file) { OpenLibrary(file); });
  Export(target, "version", Version);
  Export(target, "compile", Compile);
}

}  // namespace gemmlab
