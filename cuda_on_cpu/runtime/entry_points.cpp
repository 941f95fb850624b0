// The driver API's functions by their names. They are among this library's symbols.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <string>
#include <string_view>

#include "cuda_runtime_api.h"
#include "runtime/modules.hpp"
#include "runtime/streams.hpp"

using namespace isogrid::cc::runtime;

namespace {

/// A function whose parameters changed with this version of CUDA. Only some have their earlier form too.
struct Change {
  std::string_view name;
  unsigned version;
  bool has_both_forms = false;
};

constexpr std::array changes = std::to_array<Change>({
    {"cuCtxCreate", 12050},
    {"cuCtxGetDevice", 13000, true},
    {"cuCtxSynchronize", 13000, true},
    {"cuGetProcAddress", 12000},
    {"cuGraphAddDependencies", 12030},
    {"cuGraphExecUpdate", 12000},
    {"cuGraphGetEdges", 12030},
    {"cuGraphInstantiate", 12000},
    {"cuGraphRemoveDependencies", 12030},
    {"cuMemAdvise", 12020},
    {"cuMemPrefetchAsync", 12020},
    {"cuMemcpyBatchAsync", 13000},
    {"cuStreamGetCaptureInfo", 12030},
    {"cuStreamGetCtx", 12050, true},
    {"cuStreamUpdateCaptureDependencies", 12030},
});

cudaDriverEntryPointQueryResult look_up(std::string name, unsigned version, bool per_thread,
                                        void*& function) {
  function = nullptr;
  if (!name.starts_with("cu") || std::isupper(static_cast<unsigned char>(name[2])) == 0)
    return cudaDriverEntryPointSymbolNotFound;
  if (const auto* const change = std::ranges::find(changes, name, &Change::name); change != changes.end()) {
    if (version < change->version && !change->has_both_forms) return cudaDriverEntryPointVersionNotSufficent;
    if (version >= change->version && change->has_both_forms) name += "_v2";
  }
  static void* const library = dlopen(path_of_the_runtime(), RTLD_LAZY | RTLD_NOLOAD);
  function = dlsym(library, ("isogrid_" + name + (per_thread ? "_per_thread" : "")).c_str());
  return function != nullptr ? cudaDriverEntryPointSuccess : cudaDriverEntryPointSymbolNotFound;
}

}  // namespace

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* found) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, found);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* found) {
  return answer([&] {
    require(version <= CUDART_VERSION && flags <= cudaEnablePerThreadDefaultStream);
    note_use_of_the_runtime();
    const bool per_thread =
        flags == cudaEnableDefault ? default_stream_is_per_thread : flags == cudaEnablePerThreadDefaultStream;
    const cudaDriverEntryPointQueryResult result = look_up(&at(name), version, per_thread, at(function));
    if (found) *found = result;
  });
}
