#include "cpu/statistics.hpp"

#include <algorithm>
#include <atomic>

#include "cpu/stages/bordered.hpp"
#include "isogrid/chain/cpu_planes.hpp"
#include "isogrid/steps/points/statistics_definition.hpp"

namespace isogrid::detail {
namespace {

template <class P>
std::int64_t sum_of_strip(InstructionSet set, Planes planes, int count, float parts_per_level) {
  std::int64_t total = 0;
  vectorized(set, [=, pixels = PlaneAccess<P>{planes}, &total] {
    // A strip of integers cannot overflow 32 bits.
    std::conditional_t<std::integral<ChannelOf<P>>, int, std::int64_t> sum = 0;
    for (int i = 0; i < count; ++i) sum += gray_to_sum(pixels(i), parts_per_level);
    total = sum;
  });
  return total;
}

/// Adds some rows of a tile to its statistics, on one thread.
class Gatherer {
 public:
  Gatherer(const StageSite& input, const Statistics& statistics)
      : statistics_{statistics},
        set_{input.set},
        mirror_{Border::reflect_101, std::vector<std::byte>(input.format().type.bytes)},
        input_{input, Layout::planar, mirror_} {}

  void add(Index item, int tile, Index part, Index parts) {
    input_.open(item);
    if (input_.rows == 0 || input_.cols == 0) return;
    const Rect box = statistics_.box_of(tile, input_.rows, input_.cols);
    const Area area{box.y + box.height * part / parts, box.x, box.y + box.height * (part + 1) / parts - 1,
                    Index{box.x} + box.width - 1};
    if (statistics_.kind == Statistics::sum_of_gray)
      sum_gray(area, statistics_.sum(item));
    else
      count_levels(area, statistics_.histogram(statistics_.table_of(item, tile)));
  }

 private:
  static constexpr int levels = Statistics::levels;

  template <class Visit>
  void each_strip(const Area& area, const Visit& visit) {
    constexpr Index longest = 2048;
    for (Index col = area.left; col <= area.right; col += longest)
      for (Index row = area.top; row <= area.bottom; ++row) {
        const auto count = static_cast<int>(min(area.right + 1 - col, longest));
        visit(strip_.read(input_, row, col, count), count);
      }
  }

  void sum_gray(const Area& area, std::uint64_t& total) {
    const auto sum_of = with_channel(input_.format.type, [&]<class T>(T) {
      return statistics_.channels == 1 ? sum_of_strip<T> : sum_of_strip<Vec<T, 3>>;
    });
    std::uint64_t sum = 0;
    each_strip(area, [&](Planes planes, int count) {
      sum += sum_of(set_, planes, count, parts_per_level(statistics_));
    });
    std::atomic_ref{total} += sum;
  }

  /// Copies of each count take turns, so that equal values need not wait for each other.
  void count_levels(const Area& area, std::uint64_t* totals) {
    constexpr int copies = 4;
    counts_.assign(static_cast<std::size_t>(statistics_.channels) * levels, {});
    each_strip(area, [&](Planes planes, int count) {
      for (Index c = 0; c < statistics_.channels; ++c) {
        const auto* const values = reinterpret_cast<const std::uint8_t*>(planes[c]);
        auto* const own = &counts_[c * levels];
        int i = 0;
        for (; i + copies <= count; i += copies) unrolled<copies>([&](int k) { ++own[values[i + k]][k]; });
        for (; i < count; ++i) ++own[values[i]][0];
      }
    });
    for (const auto& [a, b, c, d] : counts_) std::atomic_ref{* totals++} += a + b + c + d;
  }

  const Statistics& statistics_;
  InstructionSet set_;
  CpuBorder mirror_;
  Bordered input_;
  Strip strip_{input_.format};
  std::vector<Vec<std::uint64_t, 4>> counts_;
};

}  // namespace

void gather_statistics(const Cpu& exec, const Nodes& chain, std::size_t step) {
  constexpr Index pixels_for_task = 1 << 17;
  const Statistics& statistics = chain[step].statistics;
  std::fill_n(statistics.histogram(0), statistics.counts(), 0);
  const Size largest = chain[step - 1].shape.largest().value_or(Size{});
  const Index tiles = statistics.tiles_of_item(),
              pixels = max(Index{largest.width} * largest.height / tiles, Index{1});
  const Index parts = divide_up(pixels, pixels_for_task);
  parallel_for(exec, statistics.items.count * tiles * parts, divide_up(pixels_for_task, pixels),
               [&](Index begin, Index end) {
                 Gatherer gatherer{{&chain, step - 1, exec.instruction_set()}, statistics};
                 for (Index task = begin; task < end; ++task)
                   gatherer.add(statistics.items.first + task / parts / tiles,
                                static_cast<int>(task / parts % tiles), task % parts, parts);
               });
  parallel_for(exec, statistics.tables(), /*grain=*/64, [&](Index begin, Index end) {
    for (Index number = begin; number < end; ++number) TableMaker{statistics, number}.make(statistics);
  });
}

}  // namespace isogrid::detail
