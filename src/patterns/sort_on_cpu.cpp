// Sorts by Highway's VQSort. Each key's rank has its index behind it, which breaks ties as a stable sort
// would.
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "isogrid/patterns/cpu/scratch.hpp"
#include "patterns/sort.hpp"

namespace isogrid::detail {

namespace {

/// For ranks and indexes of up to 32 bits.
struct NarrowEntries {
  using Entry = std::uint64_t;

  static Entry make(std::uint64_t rank, Index index) {
    return rank << 32 | static_cast<std::uint64_t>(index);
  }
  static Index index_of(Entry entry) { return static_cast<std::uint32_t>(entry); }
};

struct WideEntries {
  using Entry = hwy::uint128_t;

  static Entry make(std::uint64_t rank, Index index) { return {static_cast<std::uint64_t>(index), rank}; }
  static Index index_of(Entry entry) { return static_cast<Index>(entry.lo); }
};

/// Calls `use(T{})` with the unsigned integer of that size.
template <class Use>
void with_bits(Index bytes, const Use& use) {
  if (bytes == 1) use(std::uint8_t{});
  if (bytes == 2) use(std::uint16_t{});
  if (bytes == 4) use(std::uint32_t{});
  if (bytes == 8) use(std::uint64_t{});
}

/// Sorts one row at a time, by itself or with all the executor's threads.
template <class Entries>
class RowSorter {
  using Entry = typename Entries::Entry;

 public:
  RowSorter(const Cpu& exec, const Sorting& sorting, Index parts)
      : exec_{exec}, sorting_{sorting}, parts_{parts}, memory_{2 * length_ * sizeof(Entry)} {}

  void sort(Index row) {
    auto *const entries = static_cast<Entry*>(memory_.data()), *const spare = entries + length_;
    const Index wanted = length_of(sorting_.result());
    if (wanted <= length_ / 16) {
      keep_first(row, wanted, entries);
    } else if (parts_ == 1) {
      each_entry(row, 0, length_, [=](Index i, Entry entry) { entries[i] = entry; });
      sorter_(entries, length_, hwy::SortAscending{});
    } else {
      sort_in_parts(row, entries);
    }
    if (sorting_.to_values) pick(row, sorting_.values, *sorting_.to_values, entries, wanted, spare);
    if (sorting_.to_keys) pick(row, sorting_.keys, *sorting_.to_keys, entries, wanted, spare);
  }

 private:
  template <class Visit>
  void each_entry(Index row, Index begin, Index end, Visit visit) const {
    with_bits(sorting_.key.bytes, [&]<class Bits>(Bits) {
      const KeyOrder order = order_of(sorting_.key, sorting_.order);
      const std::byte* const keys = rows_of(sorting_.keys).row<std::byte>(row);
      for (Index i = begin; i < end; ++i)
        visit(i, Entries::make(order.rank_of(load<Bits>(keys + i * sizeof(Bits))), i));
    });
  }

  /// Calls `visit(part, begin, end)` for even parts of so many places.
  void each_part(Index count, FunctionRef<void(Index, Index, Index)> visit) const {
    if (parts_ == 1) {
      visit(0, 0, count);
      return;
    }
    parallel_for(exec_, parts_, 1, [&](Index begin, Index end) {
      for (Index part = begin; part < end; ++part)
        visit(part, count * part / parts_, count * (part + 1) / parts_);
    });
  }

  /// Few of many keys get past the worst of the best so far.
  void keep_first(Index row, Index wanted, Entry* entries) const {
    const Index room = min(2 * wanted + 256, length_);
    Index count = 0;
    Entry worst = Entries::make(~std::uint64_t{0}, std::same_as<Entries, NarrowEntries> ? ~0U : ~Index{0});
    each_entry(row, 0, length_, [&](Index, Entry entry) {
      if (!(entry < worst)) return;
      entries[count++] = entry;
      if (count < room) return;
      sorter_(entries, room, hwy::SortAscending{});
      count = wanted;
      worst = entries[wanted - 1];
    });
    sorter_(entries, count, hwy::SortAscending{});
  }

  /// A sample sort: each thread deals its keys out into ranges, and then sorts one range.
  void sort_in_parts(Index row, Entry* entries) const {
    constexpr Index oversampling = 256;
    std::vector<Entry> samples, splitters;
    for (Index i = 0, count = parts_ * oversampling; i < count; ++i)
      each_entry(row, length_ * i / count, length_ * i / count + 1,
                 [&](Index, Entry entry) { samples.push_back(entry); });
    sorter_(samples.data(), samples.size(), hwy::SortAscending{});
    for (Index part = 1; part < parts_; ++part) splitters.push_back(samples[part * oversampling]);
    const auto range_of = [first = splitters.data(), count = parts_ - 1](Entry entry) {
      Index range = 0;
      for (Index i = 0; i < count; ++i) range += entry < first[i] ? 0 : 1;
      return range;
    };

    // For each range, where each part's share of it starts.
    std::vector<Index> starts(parts_ * parts_ + 1);
    each_part(length_, [&](Index part, Index begin, Index end) {
      std::vector<Index> counts(parts_);
      each_entry(row, begin, end, [&](Index, Entry entry) { ++counts[range_of(entry)]; });
      for (Index range = 0; range < parts_; ++range) starts[range * parts_ + part + 1] = counts[range];
    });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    each_part(length_, [&](Index part, Index begin, Index end) {
      std::vector<Entry*> next(parts_);
      for (Index range = 0; range < parts_; ++range) next[range] = entries + starts[range * parts_ + part];
      each_entry(row, begin, end, [&](Index, Entry entry) { *next[range_of(entry)]++ = entry; });
    });
    each_part(length_, [&](Index range, Index, Index) {
      const Index begin = starts[range * parts_];
      hwy::Sorter{}(entries + begin, starts[(range + 1) * parts_] - begin, hwy::SortAscending{});
    });
  }

  /// With nothing to pick from, it stores the indexes.
  void pick(Index row, const std::optional<Region>& from, const Region& to, const Entry* entries, Index count,
            void* spare) const {
    const std::byte* source = from ? rows_of(from).row<std::byte>(row) : nullptr;
    if (from == to)
      source = static_cast<const std::byte*>(std::memcpy(spare, source, length_ * to.element_bytes()));
    auto* const target = rows_of(to).row<std::byte>(row);
    with_bits(to.element_bytes(), [&]<class Bits>(Bits) {
      each_part(count, [=](Index, Index begin, Index end) {
        for (Index i = begin; i < end; ++i) {
          const Index index = Entries::index_of(entries[i]);
          store(target + i * sizeof(Bits),
                source != nullptr ? load<Bits>(source + index * sizeof(Bits)) : static_cast<Bits>(index));
        }
      });
    });
  }

  const Cpu& exec_;
  const Sorting& sorting_;
  Index parts_, length_ = length_of(sorting_.keys);
  ScratchBlock memory_;
  hwy::Sorter sorter_;
};

template <class Entries>
void sort_rows(const Cpu& exec, const Sorting& sorting) {
  constexpr Index least_for_thread = 1 << 15;
  const Index rows = rows_in(sorting.keys), length = length_of(sorting.keys);
  const Index parts =
      rows < exec.threads() ? std::clamp<Index>(length / least_for_thread, 1, min(exec.threads(), 32)) : 1;
  parallel_for(exec, rows, parts > 1 ? rows : divide_up(least_for_thread, length),
               [&](Index begin, Index end) {
                 RowSorter<Entries> sorter{exec, sorting, parts};
                 for (Index row = begin; row < end; ++row) sorter.sort(row);
               });
}

}  // namespace

void Sorting::run_on_cpu(const Cpu& exec) const {
  const bool is_narrow = key.bytes <= 4 && length_of(keys) < std::numeric_limits<std::uint32_t>::max();
  (is_narrow ? sort_rows<NarrowEntries> : sort_rows<WideEntries>)(exec, *this);
}

}  // namespace isogrid::detail
