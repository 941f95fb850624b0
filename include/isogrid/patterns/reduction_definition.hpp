#pragma once

#include "isogrid/chain/sink_definition.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/memory/view.hpp"
#include "isogrid/memory/wide_access.hpp"
#include "isogrid/ops/folds/extremes.hpp"

// Which values of a chain go into which result of a reduction, and where the results are stored.
namespace isogrid::detail {

class Shape;
enum class Walk;

struct Everything {};
struct EachItem {};
struct Along {
  int axis;
};

/// A row of an item.
struct ItemRow {
  Index item, row;
};

/// Numbers the rows of all items as one list of lines. A result is the tree over its `lines` lines, each of
/// which is the tree over its columns; or else, if it `crosses_lines`, the tree over one column of them.
struct Reduction {
  Index results = 1;
  Index lines = 0;
  Index rows = 0, cols = 0;
  /// Each result is an item whose size only its image knows.
  bool irregular = false;
  bool crosses_lines = false;
  /// From one line of a result to its next.
  Index line_step = 1;
  /// For a part of a larger reduction: the chain's line at which it starts, and the index of its first value.
  Index first_line = 0, first_index = 0;

  /// These throw ShapeError for an axis that the shape lacks, and for images that must be of one size.
  Reduction(const Shape& shape, Everything, std::string_view call);
  Reduction(const Shape& shape, EachItem, std::string_view call);
  Reduction(const Shape& shape, Along along, std::string_view call);

  /// The number of values in a result; 0 if it is irregular.
  Index length() const { return crosses_lines ? lines : lines * cols; }

  Walk walk() const;

  ISOGRID_HD ISOGRID_INLINE ItemRow line_at(Index number) const {
    if (number < rows) return {0, number};
    const Index item = number / rows;
    return {item, number - item * rows};
  }

  /// Line `k` of a result that does not cross lines.
  ISOGRID_HD ISOGRID_INLINE ItemRow line_of(Index result, Index k) const {
    return irregular ? ItemRow{result, k} : line_at(first_line + result * lines + k);
  }

  /// Results that cross lines form rows of `cols`. This is the first line of such a row.
  ISOGRID_HD ISOGRID_INLINE ItemRow first_line_of(Index result_row) const {
    const Index outer = result_row / line_step;
    return line_at(outer * lines * line_step + (result_row - outer * line_step));
  }

  ISOGRID_HD ISOGRID_INLINE ItemRow line_after(ItemRow first, Index k) const {
    return {first.item + k * item_step_, item_step_ == 0 ? first.row + k : first.row};
  }

 private:
  Index item_step_ = 0;
};

/// The elements of a view of any rank, in row-major order.
class Elements {
 public:
  explicit Elements(const Region& view);

  ISOGRID_HD ISOGRID_INLINE std::byte* address(Index number) const {
    std::byte* element = view_.data;
    ISOGRID_NO_UNROLL
    for (int axis = view_.rank - 1; axis > 0; --axis) {
      const Index outer = number / view_.extents[axis];
      element += (number - outer * view_.extents[axis]) * view_.strides[axis];
      number = outer;
    }
    return element + number * view_.strides[0];
  }

 private:
  Region view_;
};

template <class Result>
inline constexpr bool is_located = false;

template <class Key>
inline constexpr bool is_located<Located<Key>> = true;

/// A view of integers takes the index of an `argmin` or an `argmax`.
template <class Result, class Element>
concept StoredAsIndex = is_located<Result> && std::integral<Element>;

template <class Element>
struct Results {
  Elements elements;

  template <class Result>
  ISOGRID_HD ISOGRID_INLINE void put(Index number, const Result& result) const {
    if constexpr (StoredAsIndex<Result, Element>)
      store(elements.address(number), static_cast<Element>(result.index));
    else if constexpr (is_located<Result>)  // With its padding, or a GPU would first read what it leaves out.
      store_wide(elements.address(number), result);
    else
      store(elements.address(number), stored_as<Element>(result));
  }
};

/// One view for each of several reducers.
template <class... Element>
struct SplitResults {
  Tuple<Results<Element>...> parts;

  template <class... Result>
  ISOGRID_HD ISOGRID_INLINE void put(Index number, const Tuple<Result...>& results) const {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (get<I>(parts).put(number, get<I>(results)), ...);
    }(std::index_sequence_for<Result...>{});
  }
};

}  // namespace isogrid::detail
