// NVIDIA's run-time compiler, which is loaded when it is first needed. Its few functions are declared here,
// so that the library builds without it.

#include <dlfcn.h>

#include <memory>
#include <mutex>
#include <vector>

#include "core/text.hpp"
#include "isogrid/core/error.hpp"
#include "jit/compiler.hpp"

namespace isogrid::detail {

namespace {

constexpr int oldest_major = 12;

struct Program;

/// Each function gives 0 if it succeeds.
struct Nvrtc {
  int (*version)(int* major, int* minor);
  int (*create)(Program**, const char* source, const char* name, int headers, const char* const* texts,
                const char* const* names);
  int (*compile)(Program*, int count, const char* const* options);
  int (*log_size)(Program*, std::size_t*);
  int (*log)(Program*, char*);
  int (*cubin_size)(Program*, std::size_t*);
  int (*cubin)(Program*, char*);
  int (*destroy)(Program**);
};

struct Search {
  std::mutex mutex;
  std::vector<std::string> folders;
  void* library = nullptr;
};

Search& search() {
  static auto* const only = new Search;
  return *only;
}

/// The newest that the driver can load the code of.
void* open_nvrtc(int driver) {
  const std::scoped_lock lock{search().mutex};
  std::vector<std::string> folders = search().folders;
  folders.insert(folders.end(), {"", ISOGRID_TOOLKIT_LIBRARIES "/"});
  if (const char* const named = std::getenv("ISOGRID_NVRTC");
      named != nullptr && search().library == nullptr) {
    search().library = dlopen(named, RTLD_LAZY);
    if (search().library == nullptr)
      throw DeviceError{text("Pipeline: ISOGRID_NVRTC names no library: ", dlerror())};
  }
  for (int major = driver; major >= oldest_major; --major)
    for (const std::string& folder : folders)
      if (search().library == nullptr)
        search().library = dlopen(text(folder, "libnvrtc.so.", major).c_str(), RTLD_LAZY);
  if (search().library != nullptr) return search().library;
  throw DeviceError{text("Pipeline: a GPU's kernels are compiled by NVRTC, but libnvrtc.so.", driver,
                         " was not found; install the CUDA toolkit or `pip install isogrid[",
                         driver == oldest_major ? "cuda12" : "cuda",
                         "]`, or name the file in ISOGRID_NVRTC")};
}

Nvrtc load(int driver) {
  void* const library = open_nvrtc(driver);
  const auto find = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr)
      throw DeviceError{text("Pipeline: the library that should be NVRTC has no ", name)};
  };
  Nvrtc nvrtc{};
  find(nvrtc.version, "nvrtcVersion");
  find(nvrtc.create, "nvrtcCreateProgram");
  find(nvrtc.compile, "nvrtcCompileProgram");
  find(nvrtc.log_size, "nvrtcGetProgramLogSize");
  find(nvrtc.log, "nvrtcGetProgramLog");
  find(nvrtc.cubin_size, "nvrtcGetCUBINSize");
  find(nvrtc.cubin, "nvrtcGetCUBIN");
  find(nvrtc.destroy, "nvrtcDestroyProgram");
  return nvrtc;
}

std::string compile(const Nvrtc& nvrtc, const std::vector<std::string>& options, const std::string& source) {
  std::vector<const char*> names, texts, words;
  for (const EmbeddedHeader& header : embedded_headers()) {
    names.push_back(header.name);
    texts.push_back(header.text);
  }
  words.reserve(options.size());
  for (const std::string& option : options) words.push_back(option.c_str());
  Program* program = nullptr;
  if (nvrtc.create(&program, source.c_str(), "pipeline.cu", static_cast<int>(names.size()), texts.data(),
                   names.data()) != 0)
    throw OutOfMemory{"Pipeline: NVRTC cannot make a program"};
  const std::unique_ptr<Program*, int (*)(Program**)> destroy_afterwards{&program, nvrtc.destroy};
  const auto fetch = [&](auto size_of, auto copy) {
    std::size_t size = 0;
    size_of(program, &size);
    std::string bytes(size, '\0');
    copy(program, bytes.data());
    return bytes;
  };
  if (nvrtc.compile(program, static_cast<int>(words.size()), words.data()) != 0)
    throw DeviceError{text("Pipeline: NVRTC could not compile a kernel:\n",
                           fetch(nvrtc.log_size, nvrtc.log).substr(0, 4000))};
  return fetch(nvrtc.cubin_size, nvrtc.cubin);
}

}  // namespace

void look_for_nvrtc_in(std::string folder) {
  const std::scoped_lock lock{search().mutex};
  search().folders.push_back(std::move(folder) + '/');
}

Compiler nvrtc_compiler(int capability, int driver) {
  const Nvrtc nvrtc = load(driver);
  int major = 0, minor = 0;
  nvrtc.version(&major, &minor);
  const std::vector<std::string> options{"-std=c++20", "-default-device", "-device-int128",
                                         text("-arch=sm_", capability)};
  return {text("NVRTC ", major, '.', minor, ": ", listed(options)),
          [nvrtc, options](const std::string& source) { return compile(nvrtc, options, source); }};
}

}  // namespace isogrid::detail
