#include "jit/launch.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <mutex>
#include <unordered_map>

#include "core/text.hpp"
#include "isogrid/executors/emulator.hpp"
#include "jit/compiler.hpp"

namespace isogrid::detail {

namespace {

/// CUDA's limit on the parameters of a kernel.
constexpr std::size_t most_body_bytes = 32'764;

constexpr std::string_view entry_points = R"(
#ifdef __CUDACC__
extern "C" __global__ void __launch_bounds__(max_threads_of<Body>) isogrid_kernel(const __grid_constant__ Body body) {
  run_gpu_thread(body);
}
#else
extern "C" void isogrid_kernel(const void* body, const engine::Row& row) {
  engine::run_threads(row, *static_cast<const Body*>(body));
}
#endif
)";

std::string source_of(const DeviceValue& body) {
  std::string declarations;
  for (const std::string_view declaration : body.declarations) declarations += declaration;
  return text("#include \"isogrid/pipeline/kernel_definition.hpp\"\nnamespace isogrid::detail {\n",
              declarations, "using Body = ", body.type,
              ";\nstatic_assert(sizeof(Body) == ", body.bytes.size(), " && StartsEarly<Body>);", entry_points,
              "}\n");
}

void* load_host_kernel(const std::string& library) {
  // The file stays open, or the next one would get its name, and pass for a library that is loaded already.
  const int file = memfd_create("isogrid-kernel", MFD_CLOEXEC);
  if (file < 0 || write(file, library.data(), library.size()) != std::ssize(library))
    throw OutOfMemory{"Pipeline: there is no room for the emulator's kernel, or too many files are open"};
  void* const loaded = dlopen(text("/proc/self/fd/", file).c_str(), RTLD_NOW);
  if (loaded != nullptr) return dlsym(loaded, "isogrid_kernel");
  const std::string reason = dlerror();
  close(file);
  throw DeviceError{text("Pipeline: the emulator's kernel does not load: ", reason,
                         "; link with -rdynamic, and load a library that holds isogrid with RTLD_GLOBAL")};
}

/// The kernels of this process. While one thread compiles a kernel, others may launch the rest.
class Kernels {
 public:
  /// `device` is -1 for the emulator.
  void* find(int device, const DeviceValue& body) {
    std::unique_lock all{mutex_};
    Entry& entry = entries_[std::to_string(device) + body.type];
    all.unlock();
    const std::scoped_lock own{entry.mutex};
    if (entry.kernel != nullptr) return entry.kernel;
    const std::string source = source_of(body);
    if (device < 0) {
      static const auto* const compiler = new Compiler{host_compiler()};
      entry.kernel = load_host_kernel(code_for(*compiler, source));
    } else {
      const GpuTarget target = target_of(device);
      entry.kernel = load_gpu_kernel(code_for(nvrtc_compiler(target.capability, target.driver), source));
    }
    all.lock();
    sources_.push_back(source);
    return entry.kernel;
  }

  std::vector<std::string> sources() {
    const std::scoped_lock all{mutex_};
    return sources_;
  }

 private:
  struct Entry {
    std::mutex mutex;
    void* kernel = nullptr;
  };

  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::vector<std::string> sources_;
};

/// Never destroyed, since the destructor of a static object may still launch.
Kernels& kernels() {
  static auto* const all = new Kernels;
  return *all;
}

}  // namespace

void launch_compiled(const Executor& exec, std::string_view call, const Grid& grid, const DeviceValue& body) {
  if (body.bytes.size() > most_body_bytes)
    throw LaunchError{text(call, ": the lists of these steps take ", body.bytes.size(),
                           " bytes of a kernel's ", most_body_bytes, "; run the steps as two pipelines")};
  if (!check_shape(call, grid, 0)) return;
  if (exec.name() == "cuda") {
    const Cuda gpu{SameStream{exec}};
    const DeviceScope scope{gpu};
    launch_gpu_kernel(gpu, call, grid, kernels().find(gpu.device(), body), body.bytes.data());
  } else {
    emulate(Emulator{SameStream{exec}},
            {call, grid, body.bytes.data(), reinterpret_cast<engine::RunRow>(kernels().find(-1, body))},
            body.bytes.size());
  }
  finish_launch(exec, call);
}

std::vector<std::string> launched_sources() { return kernels().sources(); }

}  // namespace isogrid::detail
