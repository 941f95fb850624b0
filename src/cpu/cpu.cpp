#include "isogrid/executors/cpu.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "cpu/instruction_set.hpp"
#include "cpu/threads.hpp"
#include "engine/run.hpp"
#include "memory/host_memory.hpp"

namespace isogrid {

namespace detail {

namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(int threads, InstructionSet set) : team{threads}, instruction_set{set} {
    if (threads < 1)
      throw LaunchError{text("Cpu: ", threads, " threads; give 1 or more, or no count for every core")};
    if (!Cpu::supports(set))
      throw DeviceError{
          text("Cpu: this processor lacks ", to_string(set), "; name no instruction set to get the widest")};
  }

  std::string_view name() const override { return "cpu"; }
  Space space() const override { return Space::host; }

  std::shared_ptr<void> allocate(std::size_t bytes, Space space) override {
    if (space != Space::host)
      throw SpaceError{text("Buffer: the cpu executor allocates host memory only; ask Cuda or Emulator for ",
                            to_string(space), " memory")};
    return {allocate_host(bytes), release_host};
  }

  void copy(const Rows& from, const Rows& to) override {
    in_parallel(to, 1, [&](const auto& part_of) { copy_host(part_of(from), part_of(to)); });
  }

  void fill(const Rows& to, std::span<const std::byte> element) override {
    in_parallel(to, std::ssize(element), [&](const auto& part_of) { fill_host(part_of(to), element); });
  }

  void sync() override {}

  const ThreadTeam team;
  const InstructionSet instruction_set;

 private:
  /// Splits between rows, or between the elements of a single row. `work` gets a function that cuts its part
  /// out.
  template <class Work>
  void in_parallel(const Rows& shape, Index element_bytes, const Work& work) const {
    constexpr Index grain_bytes = Index{1} << 20;
    const bool single = shape.count == 1;
    const Index unit = single ? element_bytes : shape.bytes;
    team.parallel_for(shape.count * shape.bytes / unit, grain_bytes / unit, [&](Index begin, Index end) {
      work([&](Rows rows) {
        rows.data += begin * (single ? unit : rows.pitch);
        (single ? rows.bytes : rows.count) = (end - begin) * (single ? unit : 1);
        return rows;
      });
    });
  }
};

const CpuBackend& state_of(const Cpu& exec) { return static_cast<const CpuBackend&>(backend_of(exec)); }

}  // namespace

void parallel_for(const Cpu& exec, Index count, Index grain, FunctionRef<void(Index, Index)> body) {
  const engine::KeepTurn keep_turn;
  state_of(exec).team.parallel_for(count, grain, body);
}

}  // namespace detail

Cpu::Cpu() : Cpu{detail::ThreadTeam::available()} {}

Cpu::Cpu(int threads) : Cpu{threads, detail::default_instruction_set()} {}

Cpu::Cpu(int threads, InstructionSet instruction_set)
    : Executor{std::make_shared<detail::CpuBackend>(threads, instruction_set)} {}

int Cpu::threads() const { return detail::state_of(*this).team.threads(); }

InstructionSet Cpu::instruction_set() const { return detail::state_of(*this).instruction_set; }

}  // namespace isogrid
