#include "launch/block_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>
#include <new>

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
constexpr std::size_t widest_page = std::size_t{1} << 16U;

/// Memory that only grows. Vectors are loaded from it with their idle lanes too, and a kernel's small
/// overruns do no harm on a GPU, so there is unused memory on both sides.
class Arena {
 public:
  explicit Arena(std::size_t alignment) : alignment_{alignment} {}

  std::span<std::byte> reserve(std::size_t bytes) {
    if (!mapping_ || bytes > used_.size()) map(bytes);
    return used_;
  }

  bool holds(const void* address) const {
    return address >= used_.data() && address < std::to_address(used_.end());
  }

 private:
  struct Unmap {
    std::size_t bytes;
    void operator()(std::byte* first) const { munmap(first, bytes); }
  };

  /// Takes more addresses than it needs, and gives back those around the aligned part.
  void map(std::size_t bytes) {
    const std::size_t gap = round_up(shared_gap, widest_page),
                      kept = gap + round_up(bytes, widest_page) + gap;
    void* const all = mmap(nullptr, alignment_ + kept, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) throw std::bad_alloc{};
    const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(all) - gap) % alignment_;
    std::byte* const first = static_cast<std::byte*>(all) + skipped;
    if (skipped > 0) munmap(all, skipped);
    munmap(first + kept, alignment_ - skipped);
    decltype(mapping_) mapping{first, Unmap{kept}};
    if (mprotect(first, kept, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc{};
    mapping_ = std::move(mapping);
    used_ = {first + gap, bytes};
  }

  std::size_t alignment_;
  std::unique_ptr<std::byte, Unmap> mapping_{nullptr, Unmap{0}};
  std::span<std::byte> used_;
};

struct Arenas {
  /// As on a GPU, the low half of a pointer is its address in the shared space. Programs give `ld.shared`
  /// either.
  Arena shared{std::size_t{1} << 32U};
  Arena frames{widest_page};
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
