#include "launch/block_memory.hpp"

#include <algorithm>
#include <memory>

#include "check/gaps.hpp"
#include "engine/run.hpp"
#include "isogrid_cc/language/thread.hpp"
#include "launch/registry.hpp"
#include "launch/thread_owned.hpp"

namespace isogrid::cc {

[[gnu::tls_model("initial-exec")]] __thread AddressRange shared_window;

namespace {

using detail::round_up;
using detail::engine::shared_gap;

/// CUDA aligns dynamic shared memory to this at most.
constexpr std::size_t widest_alignment = 1024;
constexpr std::size_t cache_line_bytes = 64;

/// Memory that only grows. Vectors are loaded from it with their idle lanes too, and a kernel's small
/// overruns do no harm on a GPU, so there is unused memory on both sides.
class Arena {
 public:
  std::span<std::byte> reserve(std::size_t bytes) {
    if (!memory_ || bytes > used_.size()) {
      std::size_t room = shared_gap + widest_alignment + bytes + shared_gap;
      memory_ = std::make_unique_for_overwrite<std::byte[]>(room);
      void* first = memory_.get() + shared_gap;
      used_ = {static_cast<std::byte*>(std::align(widest_alignment, bytes, first, room)), bytes};
    }
    return used_;
  }

  bool holds(const void* address) const {
    return address >= used_.data() && address < std::to_address(used_.end());
  }

 private:
  std::unique_ptr<std::byte[]> memory_;
  std::span<std::byte> used_;
};

struct Arenas {
  Arena shared, frames;
};

}  // namespace

std::vector<SharedPiece> place_shared_memory(const Kernel& kernel, const LaunchShape& shape, bool spaced) {
  const std::vector<const SharedVariable*> variables = shared_variables(kernel);
  std::vector<std::size_t> offsets;
  std::size_t end = 0;
  for (const SharedVariable* variable : variables) {
    const std::size_t gap = spaced ? check::gap_of_variable(variable->bytes) : 0;
    offsets.push_back(round_up(end + gap, std::max(variable->alignment, cache_line_bytes)));
    end = offsets.back() + variable->bytes + gap;
  }
  const std::size_t dynamic_offset = round_up(end + (spaced ? shared_gap : 0), widest_alignment);
  const std::size_t window = round_up(dynamic_offset + detail::h100_shared_bytes, widest_alignment);
  const std::size_t blocks = std::size_t{shape.cluster.x} * shape.cluster.y * shape.cluster.z;
  const std::span memory = thread_owned<Arenas>().shared.reserve(window * (blocks > 1 ? blocks + 1 : 1));
  shared_window = {reinterpret_cast<std::uintptr_t>(memory.data()), window};

  std::vector<SharedPiece> pieces{{memory.subspan(dynamic_offset, shape.dynamic_shared_bytes), nullptr}};
  for (std::size_t at = 0; at < variables.size(); ++at) {
    const auto& [slot, name, bytes, alignment] = *variables[at];
    *slot() = &memory[name != nullptr ? offsets[at] : dynamic_offset];
    if (name != nullptr) pieces.push_back({memory.subspan(offsets[at], bytes), name});
  }
  return pieces;
}

void* reserve_frames(std::size_t bytes) { return thread_owned<Arenas>().frames.reserve(bytes).data(); }

bool is_in_frames(const void* address) { return thread_owned<Arenas>().frames.holds(address); }

}  // namespace isogrid::cc
