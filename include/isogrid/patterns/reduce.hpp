#pragma once

#include <concepts>
#include <limits>
#include <string_view>
#include <type_traits>

#include "isogrid/ops/reducers.hpp"
#include "isogrid/patterns/cpu/reduce.hpp"
#include "isogrid/patterns/grid/reduce.hpp"

#include "isogrid/patterns/job.hpp"
#include "isogrid/patterns/pending.hpp"

namespace isogrid {

/// Before the reducers: one result for each image of a batch. The images may differ in size.
inline constexpr detail::EachItem each_item{};

/// Before the reducers: reduces one axis of the chain and keeps the others. -1 is the last axis.
inline detail::Along along(int axis) { return {axis}; }

namespace detail {

template <class T>
concept Selection = std::same_as<T, Everything> || std::same_as<T, EachItem> || std::same_as<T, Along>;

/// The compiler's error names these parameters.
template <class Reducer, class Value>
constexpr bool check_reducer() {
  using Fold = decltype(fold_for<Value>(std::declval<const Reducer&>()));
  static_assert(
      !std::same_as<Fold, NoFold>,
      "isogrid: this is no reducer for the chain's values. The built-in ones take numbers and Vecs; "
      "your own needs identity(), combine(earlier, later), and lift(value) unless the values are its "
      "states. ig::along or ig::each_item goes before the reducers");
  return !std::same_as<Fold, NoFold>;
}

template <class Value, class... Reducers>
constexpr bool check_reducers() {
  static_assert(sizeof...(Reducers) > 0, "isogrid: a reduction needs a reducer, such as ig::sum");
  return sizeof...(Reducers) > 0 && (check_reducer<Reducers, Value>() && ...);
}

/// The built-in reducers do their arithmetic on 16-bit floats as floats.
template <class Value, class... Reducers>
concept NeedsWidening =
    is_float16<ChannelOf<Value>> &&
    (std::same_as<decltype(fold_for<Value>(std::declval<const Reducers&>())), NoFold> || ...);

struct Widened {
  static constexpr StepTraits traits{.name = "widen", .cost = 3};

  template <class Value>
  ISOGRID_HD ISOGRID_INLINE auto operator()(const Value& value) const {
    if constexpr (Pixel<Value>)
      return saturate_cast<float>(value);
    else
      return kept_if(saturate_cast<float>(value.value), value.kept);
  }
};

template <class Value, class... Reducers>
auto fold_for_all(const Reducers&... reducers) {
  if constexpr (sizeof...(Reducers) == 1)
    return fold_for<Value>(reducers...);
  else
    return Together<decltype(fold_for<Value>(reducers))...>{{}, {fold_for<Value>(reducers)...}};
}

template <class Which, class Exec, class Steps, class Fold, class Output>
void run_reduction(const Exec& exec, [[maybe_unused]] std::string_view call, const Reduction& reduction,
                   const Job<Steps>& job, const Fold& fold, const Output& output) {
  static_assert(sizeof(StateOf<Fold>) <= 1024,
                "isogrid: the states of the reducers may take 1,024 bytes in all");
  if (reduction.results == 0) return;
  job.template with_values<Fold>(exec, reduction.walk(), [&](const auto& values) {
    if constexpr (std::derived_from<Exec, Cpu>)
      reduce_on_cpu<std::same_as<Which, Along>, typename Steps::Value>(exec, reduction, values, fold, output);
    else
      reduce_on_grid<std::same_as<Which, Along>>(exec, call, reduction, values, fold, output);
  });
}

template <class Result, class Target>
inline constexpr bool takes_results = false;

template <class Result, class Element, int Rank>
inline constexpr bool takes_results<Result, View<Element, Rank>> =
    !std::is_const_v<Element> && (Storable<Result, Element> || StoredAsIndex<Result, Element>);

template <class... Result, class... Views>
  requires(sizeof...(Result) == sizeof...(Views))
inline constexpr bool takes_results<Tuple<Result...>, Tuple<Views...>> =
    (takes_results<Result, Views> && ...);

template <class Result, class Element, int Rank>
Results<Element> bind_results(Binding& binding, const Reduction& reduction, std::span<const Index> extents,
                              const View<Element, Rank>& view) {
  bind_result_view(binding, region_of(view), extents, "reduce_into");
  if constexpr (StoredAsIndex<Result, Element>)
    require_room_for(reduction.irregular ? std::numeric_limits<int>::max() : reduction.length() - 1,
                     std::numeric_limits<Element>::max(), "reduce_into", "an index");
  return {Elements{region_of(view)}};
}

template <class Result, class... Views>
auto bind_results(Binding& binding, const Reduction& reduction, std::span<const Index> extents,
                  const Tuple<Views...>& views) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    return SplitResults<typename Views::Element...>{
        {bind_results<std::tuple_element_t<I, Result>>(binding, reduction, extents, get<I>(views))...}};
  }(std::index_sequence_for<Views...>{});
}

/// What `reduce` gives after a type mistake, so that the mistake is the only error.
struct NoResult {
  static int get() { return 0; }
};

}  // namespace detail

/// Computes the chain's values and reduces them in the same pass. `get()` on what it
/// returns gives one reducer's result, or a Tuple of several's. With `along` or `each_item` it gives a
/// std::vector of those.
template <std::derived_from<Executor> Exec, class Steps, int Length, detail::Selection Which,
          class... Reducers>
auto reduce(const Exec& exec, const detail::Chain<Steps, Length>& chain, const Which& which,
            const Reducers&... reducers) {
  using Value = detail::Unmasked<typename Steps::Value>;
  if constexpr (detail::NeedsWidening<Value, Reducers...>) {
    return isogrid::reduce(exec, chain | detail::Widened{}, which, reducers...);
  } else if constexpr (detail::can_launch<Exec, Steps::compiles_at_run_time>() &&
                       detail::check_reducers<Value, Reducers...>()) {
    const auto fold = detail::fold_for_all<Value>(reducers...);
    using Result = detail::FinishedOf<decltype(fold)>;
    detail::Binding binding{exec, "reduce"};
    binding.require_no_capture("it hands its result to the host; capture reduce_into instead");
    const detail::Reduction reduction{chain.shape(), which, "reduce"};
    const detail::Job job{chain.steps(), binding};

    const auto run_into = [&](View<Result, 1> results) {
      const detail::Results<Result> output{detail::Elements{detail::region_of(results)}};
      run_reduction<Which>(exec, "reduce", reduction, job, fold, output);
      job.write_taps(exec);
    };
    if constexpr (std::same_as<Which, detail::Everything>) {
      detail::WorkspaceLease workspace{exec};
      std::shared_ptr<void> slot = workspace.result_slot(sizeof(Result));
      run_into({slot.get(), {1}, Space::pinned});
      return Pending<Result>{detail::Launched{}, exec, std::move(slot)};
    } else {
      Buffer<Result, 1> results{exec, {reduction.results}};
      run_into(results.view());
      return Pending<std::vector<Result>>{detail::Launched{}, exec, std::move(results)};
    }
  } else {
    return detail::NoResult{};
  }
}

template <std::derived_from<Executor> Exec, class Steps, int Length, class... Reducers>
  requires(!detail::Selection<Reducers> && ...)
auto reduce(const Exec& exec, const detail::Chain<Steps, Length>& chain, const Reducers&... reducers) {
  return isogrid::reduce(exec, chain, detail::Everything{}, reducers...);
}

template <class... Reducers>
detail::NoResult reduce(const Executor&, detail::BrokenChain, const Reducers&...) {
  return {};
}

/// Like `reduce`, but leaves the results in a view in the executor's memory, and never waits. Numbers convert
/// as in a sink, and a view of integers takes the index of an `argmin`. Several reducers take a view of
/// Tuples, or a Tuple of views. Throws ShapeError or SpaceError, having written nothing, if a view does not
/// fit.
template <std::derived_from<Executor> Exec, class Steps, int Length, class Target, detail::Selection Which,
          class... Reducers>
void reduce_into(const Exec& exec, const detail::Chain<Steps, Length>& chain, const Target& target,
                 const Which& which, const Reducers&... reducers) {
  using Value = detail::Unmasked<typename Steps::Value>;
  if constexpr (detail::NeedsWidening<Value, Reducers...>) {
    isogrid::reduce_into(exec, chain | detail::Widened{}, target, which, reducers...);
  } else if constexpr (detail::can_launch<Exec, Steps::compiles_at_run_time>() &&
                       detail::check_reducers<Value, Reducers...>()) {
    const auto fold = detail::fold_for_all<Value>(reducers...);
    using Result = detail::FinishedOf<decltype(fold)>;
    if constexpr (detail::takes_results<Result, Target>) {
      const detail::Reduction reduction{chain.shape(), which, "reduce_into"};
      detail::Binding binding{exec, "reduce_into"};
      const detail::Job job{chain.steps(), binding};
      const auto output = detail::bind_results<Result>(binding, reduction,
                                                       detail::result_extents(chain.shape(), which), target);

      run_reduction<Which>(exec, "reduce_into", reduction, job, fold, output);
      job.write_taps(exec);
    } else {
      detail::wrong_type<Length + 1, Target, Target, Result>();
    }
  }
}

template <std::derived_from<Executor> Exec, class Steps, int Length, class Target, class... Reducers>
  requires(!detail::Selection<Reducers> && ...)
void reduce_into(const Exec& exec, const detail::Chain<Steps, Length>& chain, const Target& target,
                 const Reducers&... reducers) {
  isogrid::reduce_into(exec, chain, target, detail::Everything{}, reducers...);
}

template <class... Rest>
void reduce_into(const Executor&, detail::BrokenChain, const Rest&...) {}

}  // namespace isogrid
