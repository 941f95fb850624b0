#pragma once

#include "isogrid/chain/sink_definition.hpp"
#include "isogrid/steps/stencils/narrowed_definition.hpp"

// A step that some items skip. Those only have their values converted to the type that the step gives.
namespace isogrid::detail {

/// A flag for each item, as a kernel sees them.
struct BoundFlags {
  static constexpr int capacity = 64;

  const std::uint32_t* elsewhere;
  Run<std::uint32_t, capacity> held;

  ISOGRID_HD ISOGRID_INLINE bool operator[](Index item) const {
    const std::uint32_t word =
        elsewhere != nullptr ? elsewhere[item >> 5] : held[static_cast<int>(item >> 5)];
    return (word >> (item & 31) & 1) != 0;
  }
};

template <class T>
ISOGRID_HD ISOGRID_INLINE T center_of(const T& value) {
  return value;
}

template <class T, int Rows, int Cols>
ISOGRID_HD ISOGRID_INLINE T center_of(const Window<T, Rows, Cols>& window) {
  return window(0, 0);
}

/// An operation or a window function. In this form a kernel keeps its scheme.
template <class F>
struct Optional {
  static constexpr StepTraits traits = around_window_function(traits_of<F>);

  /// A small copy stays in registers.
  std::conditional_t<std::is_trivially_copyable_v<F> && sizeof(F) <= 32, F, HeldByImage<F>> function;
  bool applies;

  template <class Value, class... Where>
  ISOGRID_HD ISOGRID_INLINE ResultOf<F, Value> operator()(const Value& value,
                                                          const Where&... position) const {
    if (applies) return call_user(function, value, position...);
    return stored_as<ResultOf<F, Value>>(center_of(value));
  }

  template <int N, int Side, class At>
  ISOGRID_HD ISOGRID_INLINE auto slide(const At& pixel_at) const {
    if (applies) return function.template slide<N, Side>(pixel_at);
    using Result = std::remove_cvref_t<decltype(function.template slide<N, Side>(pixel_at)[0])>;
    return make_run<N>([&](int n) { return stored_as<Result>(pixel_at(n + Side / 2)); });
  }
};

template <class F>
inline constexpr bool is_made_for_image<Optional<F>> = true;

/// The image of any other step, or else its input.
template <class Applied, class Input>
struct Either {
  using Value = typename Applied::Value;
  static constexpr Lineage lineage = Applied::lineage;
  static constexpr Offers offers = Offers::runs;

  Applied applied;
  Input input;
  bool applies;

  ISOGRID_HD ISOGRID_INLINE Index rows() const { return applies ? applied.rows() : input.rows(); }
  ISOGRID_HD ISOGRID_INLINE Index cols() const { return applies ? applied.cols() : input.cols(); }

  ISOGRID_HD ISOGRID_INLINE Value at(Index row, Index col) const {
    return applies ? applied.at(row, col) : stored_as<Value>(input.at(row, col));
  }

  ISOGRID_HD ISOGRID_INLINE bool has_runs(const Area& area) const {
    return applies ? detail::has_runs(applied, area) : detail::has_runs(input, area);
  }

  template <int N>
  ISOGRID_HD ISOGRID_INLINE Run<Value, N> run(Index row, Index col) const {
    if (applies) return run_of<N>(applied, row, col);
    const auto values = run_of<N>(input, row, col);
    return make_run<N>([&](int i) { return stored_as<Value>(values[i]); });
  }
};

template <class Applied, class Input>
ISOGRID_HD ISOGRID_INLINE Either<Applied, Input> if_applies(bool applies, const Applied& applied,
                                                            const Input& input) {
  return {applied, input, applies};
}

template <class Input, class Op>
ISOGRID_HD ISOGRID_INLINE Mapped<Input, Optional<Op>> if_applies(bool applies,
                                                                 const Mapped<Input, Op>& applied,
                                                                 const Input&) {
  return {applied.input, {applied.op, applies}};
}

template <class Input, class F, int Rows, int Cols, class B>
ISOGRID_HD ISOGRID_INLINE Windowed<Input, Optional<F>, Rows, Cols, B> if_applies(
    bool applies, const Windowed<Input, F, Rows, Cols, B>& applied, const Input&) {
  return {applied.input, {applied.function, applies}, applied.border};
}

template <class Definition>
struct Skipping {
  Definition definition;
  BoundFlags flags;
  bool broadcasts;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    const BroadcastInput<Before> input{before, broadcasts};
    return if_applies(flags[item], definition.image(input, item), input.image(item));
  }
};

/// The same for a point step.
template <class Definition>
struct SkippingOperation : Skipping<Definition> {
  using Operation = Optional<typename Definition::Operation>;

  ISOGRID_HD ISOGRID_INLINE Operation operation(Index item) const {
    return {this->definition.operation(item), this->flags[item]};
  }
};

template <class Definition>
inline constexpr bool trivially_copyable<Skipping<Definition>> = trivially_copyable<Definition>;

template <class Definition>
inline constexpr bool trivially_copyable<SkippingOperation<Definition>> = trivially_copyable<Definition>;

}  // namespace isogrid::detail
