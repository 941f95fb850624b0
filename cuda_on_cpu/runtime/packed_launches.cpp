#include "runtime/packed_launches.hpp"

#include <span>

#include "cuda.h"
#include "launch/registry.hpp"
#include "runtime/kernels.hpp"
#include "runtime/properties.hpp"

namespace isogrid::cc::runtime {
namespace {

std::span<std::byte> buffer_in(void* const* extra) {
  void* data = nullptr;
  const std::size_t* bytes = nullptr;
  for (; extra[0] != nullptr; extra += 2) {
    const auto key = reinterpret_cast<std::uintptr_t>(extra[0]);
    require(key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT || key == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT);
    if (key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT)
      data = extra[1];
    else
      bytes = static_cast<const std::size_t*>(extra[1]);
  }
  require(data != nullptr);
  return {static_cast<std::byte*>(data), at(bytes)};
}

std::vector<void*> unpacked(const Kernel& kernel, std::span<std::byte> buffer) {
  std::vector<void*> arguments;
  std::size_t end = 0;
  for (const Parameter& parameter : std::span(kernel.parameters, kernel.parameter_count)) {
    const std::size_t offset = round_up(end, parameter.alignment);
    end = offset + parameter.bytes;
    require(end <= buffer.size());
    arguments.push_back(&buffer[offset]);
  }
  return arguments;
}

}  // namespace

Work launch_work(KernelParameters parameters) {
  auto [address, blocks, threads, shared_bytes, arguments, extra] = parameters.launch;
  std::vector<void*> from_buffer;
  if (const Kernel* const kernel = find_kernel(address);
      kernel != nullptr && extra != nullptr && extra[0] != nullptr) {
    require(arguments == nullptr);
    from_buffer = unpacked(*kernel, buffer_in(extra));
    arguments = from_buffer.data();
  }
  const cudaLaunchConfig_t config{blocks,
                                  threads,
                                  shared_bytes,
                                  nullptr,
                                  parameters.attributes.data(),
                                  static_cast<unsigned>(parameters.attributes.size())};
  return launch_work(config, address, arguments);
}

}  // namespace isogrid::cc::runtime
