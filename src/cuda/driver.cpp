#include "cuda/driver.hpp"

#include <dlfcn.h>

#include <cstdlib>

#include "core/text.hpp"

namespace isogrid::detail {

namespace {

/// A driver runs the code of every toolkit of its own major version.
constexpr int oldest_driver = CUDA_VERSION / 1000 * 1000;

std::string version_text(int version) { return text("CUDA ", version / 1000, '.', version % 1000 / 10); }

std::string no_device_advice() {
  if (const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES"))
    return text("the driver finds 0 GPUs with CUDA_VISIBLE_DEVICES=\"", visible, "\"; change or unset it");
  return "the driver finds 0 GPUs; see what nvidia-smi says, or use the cpu executor";
}

template <class Function>
Function exported(void* library, const char* name) {
  return library != nullptr ? reinterpret_cast<Function>(dlsym(library, name)) : nullptr;
}

/// Returns the problem, if there is one.
std::string load(Driver& loaded) {
  void* const library = dlopen("libcuda.so.1", RTLD_NOW);
  const auto get_version = exported<PFN_cuDriverGetVersion_v2020>(library, "cuDriverGetVersion");
  int& version = loaded.version;
  if (get_version == nullptr || get_version(&version) != CUDA_SUCCESS)
    return text("no NVIDIA driver is installed; install one for ", version_text(oldest_driver),
                " or newer, or use the cpu executor");
  if (version < oldest_driver)
    return text("the NVIDIA driver supports ", version_text(version), ", but this program needs ",
                version_text(oldest_driver), " or newer; update the driver, or build with an older toolkit");

  const auto find = exported<PFN_cuGetProcAddress_v12000>(library, "cuGetProcAddress_v2");
#define ISOGRID_FIND(name, version) \
  find(#name, reinterpret_cast<void**>(&loaded.name), version, CU_GET_PROC_ADDRESS_LEGACY_STREAM, nullptr);
  ISOGRID_DRIVER_FUNCTIONS(ISOGRID_FIND)
#undef ISOGRID_FIND

  CUresult status = loaded.cuInit(0);
  if (status == CUDA_SUCCESS) status = loaded.cuDeviceGetCount(&loaded.gpus);
  if (status == CUDA_SUCCESS || status == CUDA_ERROR_NO_DEVICE)
    return loaded.gpus > 0 ? "" : no_device_advice();
  const char* reason = nullptr;
  loaded.cuGetErrorString(status, &reason);
  return text("the NVIDIA driver does not start (error ", status, ": ",
              reason != nullptr ? reason : "unknown", "); see what nvidia-smi says, or use the cpu executor");
}

}  // namespace

const Driver& driver() {
  // Never destroyed, as a static object's destructor may still free a buffer.
  static const Driver* const instance = [] {
    auto* const loaded = new Driver;
    loaded->problem = load(*loaded);
    return loaded;
  }();
  return *instance;
}

}  // namespace isogrid::detail
