#include "isogrid/executors/emulator.hpp"

#include <cstring>

#include "memory/host_memory.hpp"

namespace isogrid {

namespace detail {

namespace {

class EmulatorBackend final : public Backend {
 public:
  std::string_view name() const override { return "emulator"; }
  Space space() const override { return Space::device; }

  /// Fresh memory reads as NaN or -1, so that a missing copy shows.
  void* allocate(std::size_t bytes, Space) override { return std::memset(allocate_host(bytes), 0xff, bytes); }
  void release(void* memory, Space) noexcept override { release_host(memory); }
  void copy(const Rows& from, const Rows& to) override { copy_host(from, to); }
  void fill(const Rows& to, std::span<const std::byte> element) override { fill_host(to, element); }
  void sync() override {}
};

template <class Visit>
void each_position(Dim3 shape, const Visit& visit) {
  for (int z = 0; z < shape.z; ++z)
    for (int y = 0; y < shape.y; ++y)
      for (int x = 0; x < shape.x; ++x) visit(Dim3{x, y, z});
}

}  // namespace

void emulate(const Grid& grid, FunctionRef<void(Thread&)> body) {
  each_position(grid.blocks, [&](Dim3 block) {
    each_position(grid.threads, [&](Dim3 position) {
      Thread thread{grid, block, position};
      body(thread);
    });
  });
}

}  // namespace detail

Emulator::Emulator() : Executor{std::make_shared<detail::EmulatorBackend>()} {}

}  // namespace isogrid
