#include "isogrid_cc/device/machine.h"

#include "engine/cuda_waits.hpp"
#include "isogrid/core/integers.hpp"
#include "isogrid_cc/ptx/special_registers.h"
#include "launch/block_memory.hpp"
#include "launch/grid.hpp"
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

unsigned ptx::special::dynamic_smem_size() noexcept { return running_grid()->shape.dynamic_shared_bytes; }

unsigned ptx::special::total_smem_size() noexcept {
  constexpr std::size_t granule = 128;
  return detail::round_up(static_shared_bytes(running_grid()->kernel) + dynamic_smem_size(), granule);
}

}  // namespace isogrid::cc
