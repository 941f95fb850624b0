#pragma once

#include "isogrid/chain/image.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

/// An operation with a table in it stays in the kernel's parameters. One that is made for each image says so.
template <class Op>
inline constexpr bool is_made_for_image = false;

/// How an image keeps its operation, or its window function.
template <class Op>
using HeldByImage = std::conditional_t<is_made_for_image<Op>, Op, const Op&>;

/// Tells an operation that uses its position which item it works on. An image knows only rows and columns.
template <class Op>
struct OnItem {
  static constexpr StepTraits traits = Op::traits;

  const Op& op;
  Index item;

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Value& value, const Position& in_image) const {
    return op(value, Position{item, in_image.row, in_image.col});
  }
};

template <class Op>
inline constexpr bool is_made_for_image<OnItem<Op>> = true;

template <class Op>
using ForItem = std::conditional_t<Positional<Op>, OnItem<Op>, Op>;

template <class Op>
ISOGRID_HD ISOGRID_INLINE decltype(auto) for_item(const Op& op, [[maybe_unused]] Index item) {
  if constexpr (Positional<Op>)
    return OnItem<Op>{op, item};
  else
    return op;  // NOLINT(bugprone-return-const-ref-from-parameter): it lies in the kernel's parameters
}

/// Calls an image's operation or window function.
template <class Op, class Value>
ISOGRID_HD ISOGRID_INLINE auto call_at(const Op& op, const Value& value, [[maybe_unused]] Index row,
                                       [[maybe_unused]] Index col) {
  if constexpr (Positional<Op>)
    return op(value, Position{0, static_cast<int>(row), static_cast<int>(col)});
  else
    return call_user(op, value);
}

template <class Input, class Op>
struct Mapped {
  using Value = ResultOf<Op, typename Input::Value>;
  static constexpr Lineage lineage = Input::lineage.after(Footprint::point);
  static constexpr Offers offers = Offers::runs;

  Input input;
  HeldByImage<Op> op;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return input.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return input.cols(); }
  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return call_at(op, input.at(row, col), row, col);
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const { return detail::has_runs(input, area); }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    const auto values = run_of<N>(input, row, col);
    return make_run<N>([&](int i) { return call_at(op, values[i], row, col + i); });
  }
};

/// Lets an operation take the elements of a Tuple as separate parameters.
template <class Op>
struct Spreading {
  using Takes = typename detail::Takes<Op>::Type;
  static constexpr StepTraits traits = renamed(traits_of<Op>, traits_of<Op>.name, ChannelUse::mixed);

  Op op;

  template <class... Ts>
    requires std::is_class_v<Op> && std::invocable<const Op&, const Ts&...> && (!narrows_any<Op, Ts...>())
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Tuple<Ts...>& values) const {
    return spread([&](const Ts&... each) { return call_user(op, each...); }, values);
  }
};

template <class Op>
inline constexpr bool trivially_copyable<Spreading<Op>> = trivially_copyable<Op>;

/// The definition of a point step with one operation for all items.
template <class Op>
struct Applying {
  using Operation = Op;

  Op op;

  ISOGRID_HD ISOGRID_INLINE const Op& operation(Index) const { return op; }

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    return Mapped<decltype(before.image(item)), ForItem<Op>>{before.image(item), for_item(op, item)};
  }
};

template <class Op>
inline constexpr bool trivially_copyable<Applying<Op>> = trivially_copyable<Op>;

template <class Before, class Last>
inline constexpr bool trivially_copyable<Fused<Before, Last>> =
    trivially_copyable<Before> && trivially_copyable<Last>;

}  // namespace isogrid::detail
