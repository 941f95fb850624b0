#pragma once

#include <concepts>
#include <optional>
#include <string_view>

#include "isogrid/chain/binding.hpp"
#include "isogrid/core/function_ref.hpp"
#include "isogrid/memory/view.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/grid/sort.hpp"
#include "isogrid/patterns/launcher.hpp"
#include "isogrid/planner/declaration.hpp"

namespace isogrid {

enum class SortOrder { ascending, descending };

namespace detail {

/// A sort of each row, with its types erased.
struct Sorting {
  std::string_view call;
  PixelType key{};
  SortOrder order;
  Region keys;
  std::optional<Region> values{};  ///< With none, the values are the keys' indexes.
  std::optional<Region> to_keys{}, to_values{};
  bool takes_first = false;  ///< The rows of the results may be shorter than those of the keys.
  std::uint64_t largest_index = ~std::uint64_t{0};

  /// The view whose extents the results have.
  Region result() const { return to_keys.value_or(to_values.value_or(keys)); }

  /// Throws ShapeError, ValueError or SpaceError. Says whether there is anything to do.
  bool check(const Executor& exec) const;

  void run_on_cpu(const Cpu& exec) const;

  /// `counts` says whether the kernel is CountDigits, or else MoveByDigit.
  using Launch = FunctionRef<void(const Grid& grid, const RadixPass& pass, bool counts)>;
  void run_on_grid(const Executor& exec, Launch launch) const;
};

template <std::size_t Bytes>
using UnsignedOf = std::conditional_t<Bytes <= 2, std::conditional_t<Bytes == 1, std::uint8_t, std::uint16_t>,
                                      std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>;

template <class T>
concept SortKey = (std::is_arithmetic_v<T> || is_float16<T>) && sizeof(T) <= 8;

template <class Given, class T>
concept ViewOf = std::same_as<std::remove_const_t<Given>, T>;

/// `Value` is void if there are none.
template <class Key, class Value, int Rank, class Exec>
void run_sort(const Exec& exec, Sorting sorting) {
  static_assert(SortKey<Key> && Rank <= 2,
                "isogrid: a sort takes a view of numbers, of one row or of several");
  using Bits = UnsignedOf<sizeof(Key)>;
  sorting.key = pixel_type_of<Key>;
  if constexpr (can_launch<Exec>()) {
    if (!sorting.check(exec)) return;
    if constexpr (std::derived_from<Exec, Cpu>)
      sorting.run_on_cpu(exec);
    else
      sorting.run_on_grid(exec, [&](const Grid& grid, const RadixPass& pass, bool counts) {
        if (counts)
          launch_grid(exec, sorting.call, grid, CountDigits<Bits, !std::integral<Key>>{pass});
        else
          launch_grid(exec, sorting.call, grid, MoveByDigit<Bits, Value, !std::integral<Key>>{pass});
      });
  }
}

template <class T>
struct SortValue {
  static_assert(std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "isogrid: the values and indexes of a sort have 4 or 8 bytes; for others, use argsort");
  using Bits = UnsignedOf<sizeof(T)>;
};

template <class Key, class Exec, class Place, int Rank>
void sort_with_indexes(const Exec& exec, Sorting sorting, const View<Place, Rank>& indexes) {
  sorting.to_values = region_of(indexes);
  sorting.largest_index = std::numeric_limits<Place>::max();
  run_sort<Key, typename SortValue<Place>::Bits, Rank>(exec, sorting);
}

}  // namespace detail

// These sort each row by itself. Equal keys keep their order, in both directions. The two zeros are equal,
// and NaNs are larger than all else. A result may be the very view that it comes from. None waits for a GPU.

template <std::derived_from<Executor> Exec, class Key, detail::ViewOf<Key> Given, int Rank>
void sort(const Exec& exec, View<Given, Rank> keys, View<Key, Rank> sorted,
          SortOrder order = SortOrder::ascending) {
  detail::run_sort<Key, void, Rank>(exec, {.call = "sort",
                                           .order = order,
                                           .keys = detail::region_of(keys),
                                           .to_keys = detail::region_of(sorted)});
}

/// Each value goes with its key.
template <std::derived_from<Executor> Exec, class Key, detail::ViewOf<Key> GivenKey, class Value,
          detail::ViewOf<Value> GivenValue, int Rank>
void sort(const Exec& exec, View<GivenKey, Rank> keys, View<GivenValue, Rank> values,
          View<Key, Rank> sorted_keys, View<Value, Rank> sorted_values,
          SortOrder order = SortOrder::ascending) {
  using detail::region_of;
  detail::run_sort<Key, typename detail::SortValue<Value>::Bits, Rank>(
      exec, {.call = "sort",
             .order = order,
             .keys = region_of(keys),
             .values = region_of(values),
             .to_keys = region_of(sorted_keys),
             .to_values = region_of(sorted_values)});
}

/// Where in its row each of the sorted keys came from.
template <std::derived_from<Executor> Exec, class Given, std::integral Place, int Rank>
void argsort(const Exec& exec, View<Given, Rank> keys, View<Place, Rank> indexes,
             SortOrder order = SortOrder::ascending) {
  detail::sort_with_indexes<std::remove_const_t<Given>>(
      exec, {.call = "argsort", .order = order, .keys = detail::region_of(keys)}, indexes);
}

/// The first keys of each row in that order, with their indexes: as many as a row of `best` holds.
template <std::derived_from<Executor> Exec, class Key, detail::ViewOf<Key> Given, std::integral Place,
          int Rank>
void top_k(const Exec& exec, View<Given, Rank> keys, View<Key, Rank> best, View<Place, Rank> indexes,
           SortOrder order = SortOrder::descending) {
  detail::sort_with_indexes<Key>(exec,
                                 {.call = "top_k",
                                  .order = order,
                                  .keys = detail::region_of(keys),
                                  .to_keys = detail::region_of(best),
                                  .takes_first = true},
                                 indexes);
}

}  // namespace isogrid
