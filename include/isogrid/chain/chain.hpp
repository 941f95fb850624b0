#pragma once

#include <concepts>
#include <cstddef>
#include <utility>

#include "isogrid/chain/step.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/memory/view.hpp"

// A chain is a list of steps, the first of which is a source. `operator|` checks a step's type while the
// program is compiled, and its shape when it runs.
namespace isogrid::detail {

/// A step in its place in a chain.
template <class AnyStep, class Given>
struct Link {
  using Step = AnyStep;
  using Value = Given;

  Step step;
  Shape shape;
  int number;  ///< As users count.
};

template <std::size_t I, class T>
T type_at(const TupleSlot<I, T>&);

template <class... All>
struct Links {
  static constexpr int count = sizeof...(All);
  static constexpr bool compiles_at_run_time = false;
  static_assert(count <= max_steps,
                "isogrid: a chain may have 100 steps, of which a separable filter is two");
  static constexpr Declaration declarations[count] = {
      {All::Step::traits, pixel_type_of<typename All::Value>}...};

  using Slots = TupleSlots<std::index_sequence_for<All...>, All...>;

  template <int I>
  using At = decltype(type_at<I>(std::declval<Slots>()));
  using Value = typename At<count - 1>::Value;

  Slots links;

  const Shape& shape() const { return get<count - 1>(links).shape; }
};

template <class... All, class Next>
auto append(const Links<All...>& chain, Next step, int number);

template <class Steps, class First, class... Rest>
auto append_all(const Steps& chain, int number, const First& first, const Rest&... rest) {
  if constexpr (sizeof...(Rest) == 0)
    return append(chain, first, number);
  else
    return append_all(append(chain, first, number), number, rest...);
}

template <class... All, class Next>
// NOLINTNEXTLINE(performance-unnecessary-value-param): most steps note something of their input in this copy
auto append(const Links<All...>& chain, Next step, int number) {
  using Value = typename Links<All...>::Value;
  if constexpr (std::derived_from<Next, CompoundStep>) {
    return std::apply([&](const auto&... parts) { return append_all(chain, number, parts...); },
                      step.template parts<Value>());
  } else {
    using Added = Link<Next, typename Next::template Gives<Value>>;
    Shape shape = step.shape(chain.shape());
    return with_elements(chain.links, [&](const All&... before) {
      return Links<All..., Added>{{{before}..., {Added{std::move(step), std::move(shape), number}}}};
    });
  }
}

/// The first `Count` steps.
template <int Count, class... All>
auto first_steps(const Links<All...>& chain) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return Links<typename Links<All...>::template At<I>...>{{{get<I>(chain.links)}...}};
  }(std::make_integer_sequence<int, Count>{});
}

/// What is left of a chain after a type mistake. It takes any step and any pattern in silence, so that the
/// mistake is the only error.
struct BrokenChain {
  template <class Next>
  BrokenChain operator|(const Next&) const {
    return {};
  }
};

/// The compiler's error names these parameters.
template <int StepNumber, class Operation, class Takes, class Got>
BrokenChain wrong_type() {
  static_assert(never<Got>,
                "isogrid: this step of the chain cannot take the value that it gets (an operation is a class "
                "with a const operator())");
  return {};
}

template <class Value, class Next>
// NOLINTNEXTLINE(performance-unnecessary-value-param): most kinds of step are moved.
auto step_for(Next next) {
  if constexpr (std::derived_from<Next, Step>)
    return next;
  else if constexpr (std::derived_from<Next, StepMaker>)
    return next();
  else if constexpr (Operation<Spreading<Next>, Value>)
    return Map<Spreading<Next>>{{}, {std::move(next)}};
  else
    return Map<Next>{{}, std::move(next)};
}

/// Steps that wait for a source.
template <class First, class Second>
struct Composed {
  First first;
  Second second;
};

template <class T>
inline constexpr bool is_composed = false;

template <class First, class Second>
inline constexpr bool is_composed<Composed<First, Second>> = true;

/// The base of `Pipeline`, whose types are known only at run time.
struct RunTimeSteps {};

template <class Steps, int Length = 0>
class Chain {
 public:
  using Value = typename Steps::Value;

  explicit Chain(Steps&& steps) : steps_{std::move(steps)} {}

  template <class Next>
  // NOLINTNEXTLINE(performance-unnecessary-value-param): most kinds of step are moved.
  auto operator|(Next next) const {
    using NextStep = decltype(step_for<Value>(next));
    if constexpr (std::derived_from<Next, RunTimeSteps>) {
      return next.after(*this);
    } else if constexpr (is_composed<Next>) {
      return *this | std::move(next.first) | std::move(next.second);
    } else if constexpr (NextStep::template takes<Value>) {
      auto longer = append(steps_, step_for<Value>(std::move(next)), Length + 1);
      return Chain<decltype(longer), Length + 1>{std::move(longer)};
    } else {
      return wrong_type<Length + 1, Next, typename NextStep::Takes, Value>();
    }
  }

  const Shape& shape() const { return steps_.shape(); }
  const Steps& steps() const { return steps_; }

 private:
  Steps steps_;
};

template <class Source>
auto start_chain(Source source) {
  using Start = Link<Source, typename Source::Value>;
  Shape shape = source.shape();
  return Chain<Links<Start>>{{{{Start{std::move(source), std::move(shape), 0}}}}};
}

template <class T>
inline constexpr bool is_chain = std::same_as<T, BrokenChain>;

template <class Steps, int Length>
inline constexpr bool is_chain<Chain<Steps, Length>> = true;

template <class T>
concept LibraryStep =
    std::derived_from<T, Step> || std::derived_from<T, StepMaker> || Declared<T> || is_composed<T>;

template <class T>
inline constexpr bool is_source = is_chain<T>;

template <class T, int Rank>
inline constexpr bool is_source<View<T, Rank>> = true;

/// One of the two has to be the library's, or the compiler would not find this.
template <class First, class Second>
  requires(std::is_class_v<First> && std::is_class_v<Second> && !is_source<First> && !is_source<Second> &&
           !std::derived_from<First, RunTimeSteps> && !std::derived_from<Second, RunTimeSteps> &&
           (LibraryStep<First> || LibraryStep<Second>))
Composed<First, Second> operator|(First first, Second second) {
  return {std::move(first), std::move(second)};
}

}  // namespace isogrid::detail

namespace isogrid {

/// A source and any steps after it. Its member `Value` is the type of what it gives.
template <class T>
concept Chain = detail::is_chain<std::remove_cvref_t<T>>;

/// The extents of a view that `write` would fill with the chain's values. Leading axes of length 1 are added
/// or dropped to make the rank. Throws ShapeError if that is too low, or if the images may differ in size.
template <int Rank, class Steps, int Length>
Extents<Rank> extents_of(const detail::Chain<Steps, Length>& chain) {
  Extents<Rank> extents;
  chain.shape().copy_extents({&extents[0], Rank});
  return extents;
}

template <int Rank>
Extents<Rank> extents_of(detail::BrokenChain) {
  return {};
}

}  // namespace isogrid
