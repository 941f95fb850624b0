#include "runtime/modules.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <vector>

#include "engine/ordering.hpp"
#include "launch/registry.hpp"
#include "runtime/module_images.hpp"

using namespace isogrid::cc::runtime;
using isogrid::cc::Kernel;
using isogrid::cc::Variable;

struct CUlib_st {
  /// Null if it has no such symbol.
  const void* address_of(const char* name) const {
    const void* const symbol = library->symbol(&at(name));
    const bool is_alias = symbol != nullptr && std::string_view{name}.starts_with(prefix_of_aliases);
    return is_alias ? *static_cast<const void* const*>(symbol) : symbol;
  }

  bool has_kernel(const void* address) const { return std::ranges::count(kernels, address) > 0; }

  /// A static one has no symbol, and goes by the name in its source.
  const Variable& variable(const char* name) const {
    auto found = std::ranges::find(variables, address_of(name), &Variable::address);
    if (found == variables.end())
      found = std::ranges::find(variables, std::string_view{name}, &Variable::name);
    require(found != variables.end(), cudaErrorSymbolNotFound);
    return **found;
  }

  std::vector<const void*> kernels;
  std::vector<const Variable*> variables;
  std::unique_ptr<LoadedLibrary> library;
};

namespace {

using Modules = std::vector<std::unique_ptr<CUlib_st>>;

Modules& modules() { return lasting<Modules>(); }

thread_local CUlib_st* being_loaded = nullptr;

Modules::iterator place_of(cudaLibrary_t handle) {
  const auto found = std::ranges::find(modules(), handle, &Modules::value_type::get);
  require(found != modules().end(), cudaErrorInvalidResourceHandle);
  return found;
}

/// Nothing is compiled now, so the options have no effect and their logs stay empty.
void empty_logs(const cudaJitOption* options, void* const* values, unsigned count) {
  require(count == 0 || (options != nullptr && values != nullptr));
  for (unsigned i = 0; i < count; ++i)
    if ((options[i] == cudaJitInfoLogBuffer || options[i] == cudaJitErrorLogBuffer) && values[i] != nullptr)
      *static_cast<char*>(values[i]) = '\0';
}

cudaLibrary_t load(const std::string& library) {
  auto module = std::make_unique<CUlib_st>();
  being_loaded = module.get();
  const cudaError_t error = answer([&] { module->library = std::make_unique<LoadedLibrary>(library); });
  CUlib_st* const handle = std::exchange(being_loaded, nullptr);
  pass(error);
  pass(with_device([&] { modules().push_back(std::move(module)); }));
  return handle;
}

void tell(const Variable& variable, void** address, size_t* bytes) {
  require(address != nullptr || bytes != nullptr);
  isogrid::detail::engine::observer().on_symbol_address(variable.address);
  if (address) *address = variable.address;
  if (bytes) *bytes = variable.bytes;
}

template <class Handle>
Handle handle_of(const void* kernel) {
  require(isogrid::cc::find_kernel(kernel) != nullptr, cudaErrorInvalidDeviceFunction);
  return static_cast<Handle>(const_cast<void*>(kernel));
}

}  // namespace

namespace isogrid::cc::runtime {

CUlib_st& module_at(cudaLibrary_t handle) { return **place_of(handle); }

CUlib_st& module_holding(const void* kernel) {
  const auto found =
      std::ranges::find_if(modules(), [&](const auto& module) { return module->has_kernel(kernel); });
  require(found != modules().end(), cudaErrorSymbolNotFound);
  return **found;
}

void note_loaded(const Kernel& kernel) {
  if (being_loaded && !being_loaded->has_kernel(kernel.address))
    being_loaded->kernels.push_back(kernel.address);
}

void note_loaded(const Variable& variable) {
  if (being_loaded) being_loaded->variables.push_back(&variable);
}

const char* path_of_the_runtime() {
  Dl_info info{};
  dladdr(reinterpret_cast<const void*>(&modules), &info);
  return info.dli_fname;
}

}  // namespace isogrid::cc::runtime

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* image, cudaJitOption* jit_options,
                                void** jit_values, unsigned jit_count, cudaLibraryOption*, void**, unsigned) {
  return answer([&] {
    require(library != nullptr && image != nullptr);
    empty_logs(jit_options, jit_values, jit_count);
    *library = load(library_in(static_cast<const char*>(image), PTRDIFF_MAX));
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path, cudaJitOption* jit_options,
                                    void** jit_values, unsigned jit_count, cudaLibraryOption*, void**,
                                    unsigned) {
  return answer([&] {
    require(library != nullptr);
    empty_logs(jit_options, jit_values, jit_count);
    std::ifstream file{&at(path), std::ios::binary};
    require(file.is_open(), cudaErrorFileNotFound);
    const std::string image{std::istreambuf_iterator{file}, {}};
    *library = load(library_in(image.c_str(), image.size()));
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  std::unique_ptr<CUlib_st> unloaded_after_the_turn;
  return with_device_to_release([&] {
    const auto place = place_of(library);
    unloaded_after_the_turn = std::move(*place);
    modules().erase(place);
  });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return with_device([&] {
    const void* const address = module_at(library).address_of(name);
    require(library->has_kernel(address), cudaErrorSymbolNotFound);
    at(kernel) = handle_of<cudaKernel_t>(address);
  });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return with_device([&] { at(count) = module_at(library).kernels.size(); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count, cudaLibrary_t library) {
  return with_device([&] {
    const std::vector<const void*>& all = module_at(library).kernels;
    require(kernels != nullptr);
    for (std::size_t i = 0; i < count && i < all.size(); ++i) kernels[i] = handle_of<cudaKernel_t>(all[i]);
  });
}

cudaError_t cudaLibraryGetGlobal(void** address, size_t* bytes, cudaLibrary_t library, const char* name) {
  return with_device([&] { tell(module_at(library).variable(name), address, bytes); });
}

cudaError_t cudaLibraryGetManaged(void** address, size_t* bytes, cudaLibrary_t library, const char* name) {
  return with_device([&] {
    const Variable& variable = module_at(library).variable(name);
    require(variable.space == isogrid::cc::Space::managed, cudaErrorSymbolNotFound);
    tell(variable, address, bytes);
  });
}

cudaError_t cudaGetKernel(cudaKernel_t* kernel, const void* address) {
  return with_device([&] { at(kernel) = handle_of<cudaKernel_t>(address); });
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t* function, const void* address) {
  return with_device([&] { at(function) = handle_of<cudaFunction_t>(address); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute, int value,
                                            int device) {
  if (const cudaError_t error = cudaSetDevice(device)) return error;
  return cudaFuncSetAttribute(kernel, attribute, value);
}
