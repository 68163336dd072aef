#include "library.h"

#ifdef _WIN32
#include <windows.h>

#include <filesystem>
#else
#include <dlfcn.h>
#endif

namespace gemmlab {

#ifdef _WIN32

void* OpenLibrary(const std::string& file) {
  const auto path = std::filesystem::u8path(file);
  // The altered search path lets a DLL find the DLLs beside it.
  const DWORD flags = path.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
  void* library = LoadLibraryExW(path.c_str(), nullptr, flags);
  if (!library) throw Failure(file + ": Windows error " + std::to_string(GetLastError()));
  return library;
}

void* FindSymbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

std::string FileOf(void* symbol) {
  HMODULE module;
  char file[MAX_PATH];
  const auto* address = static_cast<const char*>(symbol);
  if (!GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, address, &module)) return "";
  return std::string(file, GetModuleFileNameA(module, file, MAX_PATH));
}

#else

void* OpenLibrary(const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (!library) throw Failure(dlerror());
  return library;
}

void* FindSymbol(void* library, const char* name) {
  return dlsym(library, name);
}

std::string FileOf(void* symbol) {
  Dl_info info;
  return dladdr(symbol, &info) ? info.dli_fname : "";
}

#endif

}  // namespace gemmlab
