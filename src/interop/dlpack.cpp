#include <string>

#include "core/text.hpp"
#include "isogrid/interop/foreign.hpp"

namespace isogrid::detail {

namespace {

/// DLDeviceType. The emulator's memory takes the number that DLPack keeps for devices under test.
enum DeviceType : int { cpu = 1, cuda = 2, cuda_host = 3, extension = 12, cuda_managed = 13 };

TensorDevice own_device(const Executor& exec) {
  if (exec.space() == Space::host) return {cpu, 0};
  return {exec.name() == "cuda" ? cuda : extension, backend_of(exec).device()};
}

std::string name_of(TensorDevice device) {
  switch (device.type) {
    case cpu: return "host memory";
    case cuda: return text("the memory of GPU ", device.id);
    case extension: return "the emulator's memory";
    default: return text("the memory of DLPack's device type ", device.type);
  }
}

}  // namespace

Space space_of_tensor(const Executor& exec, TensorDevice device, const void* data) {
  if (device.type == cuda_host) return Space::pinned;
  if (device.type == cuda_managed) return Space::managed;
  const TensorDevice own = own_device(exec);
  if (device.type == own.type && (device.type == cpu || device.id == own.id)) return exec.space();
  // PyTorch says nothing of memory that both sides can reach: it names the one side.
  if (const Space space = space_of(exec, data); space == Space::pinned || space == Space::managed)
    return space;
  throw SpaceError{text("as_view: the tensor is in ", name_of(device), ", but the ", exec.name(),
                        " executor works on ", name_of(own),
                        "; move the tensor there, or give an executor of its device")};
}

TensorDevice tensor_device_of(const Executor& exec, const Region& region) {
  // PyTorch refuses DLPack's own types for pinned and managed memory.
  if (region.space != Space::device)
    return region.space == Space::managed && exec.name() == "cuda" ? own_device(exec) : TensorDevice{cpu, 0};
  require_reachable(exec, region, "to_dlpack", "view");
  return own_device(exec);
}

void require_tensor_version(std::uint32_t major) {
  if (major != tensor_version)
    throw ValueError{text("as_view: the tensor is of DLPack ", major, ", but isogrid reads DLPack ",
                          tensor_version, "; ask its producer for that version")};
}

void require_writable_tensor(std::uint64_t flags) {
  if ((flags & read_only_tensor) != 0)
    throw ValueError{"as_view: the tensor is read-only, but the View is not; ask for const elements"};
}

}  // namespace isogrid::detail
