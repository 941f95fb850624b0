#include "isogrid_cc/device/machine.h"

#include "engine/cuda_waits.hpp"
#include "launch/block_memory.hpp"
#include "launch/registry.hpp"

namespace isogrid::cc {

bool is_constant(const void* address) noexcept {
  const Variable* const variable = find_variable(address);
  return variable != nullptr && variable->space == Space::constant;
}

bool is_local(const void* address) noexcept {
  if (!on_device()) return false;
  const std::span stack = detail::engine::own_stack();
  return (address >= stack.data() && address < std::to_address(stack.end())) || is_in_frames(address);
}

}  // namespace isogrid::cc
