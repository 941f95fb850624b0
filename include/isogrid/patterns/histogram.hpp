#pragma once

#include <concepts>
#include <optional>

#include "isogrid/memory/view.hpp"
#include "isogrid/patterns/grid/histogram.hpp"
#include "isogrid/patterns/reduce.hpp"

namespace isogrid {

/// From the lower edge of a histogram's first bin to the upper edge of its last, both included.
struct ValueRange {
  double low, high;
};

namespace detail {

struct Binning {
  std::optional<ValueRange> range;
  bool each_item;
};

/// A histogram's part of one type of channel on the CPU.
struct SlotCounter {
  /// A table has so many copies of each slot, which take turns, so that equal values need not wait for each
  /// other.
  static constexpr int copies = 4;

  /// `kept` is null if all values count.
  void (*count)(InstructionSet set, const std::byte* values, const std::uint8_t* kept, int length,
                const Bins& bins, std::uint32_t* table);
  int (*bin_of)(int slot, const Bins& bins);
};

template <class T>
void count_into_slots(InstructionSet set, const std::byte* values, const std::uint8_t* kept, int length,
                      const Bins& bins, std::uint32_t* table) {
  constexpr int copies = SlotCounter::copies;
  vectorized(set, [=] {
    const auto count = [&](Index i, int copy) {
      if (const int slot = Slots<T>::of(load<T>(values + i * sizeof(T)), bins); slot >= 0)
        ++table[Index{slot} * copies + copy];
    };
    Index i = 0;
    for (; kept == nullptr && i + 2 * copies <= length; i += 2 * copies)
      unrolled<2 * copies>([&](int k) { count(i + k, k % copies); });
    for (; i < length; ++i)
      if (kept == nullptr || kept[i] != 0) count(i, static_cast<int>(i % copies));
  });
}

template <class T>
inline constexpr SlotCounter slot_counter{count_into_slots<T>, Slots<T>::bin_of};

/// A call of `histogram`, checked.
class Histogram {
 public:
  /// Throws ShapeError, ValueError or SpaceError.
  Histogram(Binding& binding, const Shape& shape, const PixelType& type, const Region& counts,
            std::uint64_t largest_count, const Binning& binning);

  /// Sets the counts to zero, and says whether there is anything to count.
  bool start(const Executor& exec) const;

  void count_on_cpu(const Cpu& exec, const CpuValues& values, const SlotCounter& counter) const;

  Grid grid() const;
  const CountIntoBins& pattern() const { return pattern_; }

 private:
  const Shape& shape_;
  PixelType type_;
  Region counts_;
  CountIntoBins pattern_{};
  Index blocks_ = 1;  ///< For each item.
};

template <class Exec, class Steps, class Count, int Rank>
void run_histogram(const Exec& exec, const Steps& steps, const PixelType& type, const SlotCounter& counter,
                   const View<Count, Rank>& counts, const Binning& binning) {
  static_assert(AtomicInteger<Count>,
                "isogrid: a histogram's counts go to a view of integers of 32 or 64 bits");
  Binding binding{exec, "histogram"};
  const Job<Steps> job{steps, binding};
  const Histogram histogram{
      binding, steps.shape(), type, region_of(counts), std::numeric_limits<Count>::max(), binning};
  job.write_taps(exec);
  if (!histogram.start(exec)) return;
  on_cpu_or_grid(
      exec,
      [&](const auto& cpu) {
        job.with_values(cpu, Walk::rows,
                        [&](const CpuValues& values) { histogram.count_on_cpu(cpu, values, counter); });
      },
      [&](const auto& grid) {
        job.launch_over_values(grid, "histogram", histogram.grid(), histogram.pattern());
      });
}

template <class Exec, class Steps, int Length, class Counts>
void histogram_of(const Exec& exec, const Chain<Steps, Length>& chain, const Counts& counts,
                  const Binning& binning) {
  using Value = typename Steps::Value;
  if constexpr (!Pixel<Unmasked<Value>>)
    wrong_type<Length + 1, Counts, AnyPixel, Value>();
  else if constexpr (can_launch<Exec>())
    run_histogram(exec, chain.steps(), pixel_type_of<Value>, slot_counter<ChannelOf<Unmasked<Value>>>, counts,
                  binning);
}

template <class... Rest>
void histogram_of(const Executor&, BrokenChain, const Rest&...) {}

}  // namespace detail

/// Counts the chain's values, as NumPy does. The view is dense: its last axis is that of the bins, and the
/// one before it that of the channels, if there are several. NaNs, masked values and those outside the range
/// are left out. Integers of up to 16 bits need no range: it is then from their least value to one past their
/// largest.
template <std::derived_from<Executor> Exec, Chain Values, class Count, int Rank>
void histogram(const Exec& exec, const Values& chain, View<Count, Rank> counts,
               std::optional<ValueRange> range = {}) {
  histogram_of(exec, chain, counts, detail::Binning{range, /*each_item=*/false});
}

/// The same with a first axis for the items, which may differ in size.
template <std::derived_from<Executor> Exec, Chain Values, class Count, int Rank>
void histogram(const Exec& exec, const Values& chain, View<Count, Rank> counts, detail::EachItem,
               std::optional<ValueRange> range = {}) {
  histogram_of(exec, chain, counts, detail::Binning{range, /*each_item=*/true});
}

}  // namespace isogrid
