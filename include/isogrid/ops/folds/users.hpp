#pragma once

#include "isogrid/core/standard.hpp"
#include "isogrid/ops/folds/fold.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

template <class Reducer>
using IdentityOf = std::remove_cvref_t<decltype(std::declval<const Reducer&>().identity())>;

template <class Reducer, class Value>
concept LiftsWithIndex = requires(const Reducer& reducer, const Value& value) {
  { reducer.lift(value, Index{}) } -> std::convertible_to<IdentityOf<Reducer>>;
};

template <class Reducer, class Value>
concept Lifts = requires(const Reducer& reducer, const Value& value) {
  { reducer.lift(value) } -> std::convertible_to<IdentityOf<Reducer>>;
};

/// The type of the value that `lift` takes, unless it is overloaded or a template.
template <class Result, class Parameter, class... MaybeIndex>
std::remove_cvref_t<Parameter> lifted_by(Result (*)(Parameter, MaybeIndex...));

template <class Result, class Reducer, class Parameter, class... MaybeIndex>
std::remove_cvref_t<Parameter> lifted_by(Result (Reducer::*)(Parameter, MaybeIndex...) const);

template <class Reducer, class Value>
concept NarrowsInLift = Narrows<Value, decltype(lifted_by(&Reducer::lift))>;

/// A reducer with no `lift` takes the values as states.
template <class Reducer, class Value>
concept UsersReducer =
    requires(const Reducer& reducer, const IdentityOf<Reducer>& state) {
      { reducer.combine(state, state) } -> std::convertible_to<IdentityOf<Reducer>>;
    } && std::is_trivially_copyable_v<IdentityOf<Reducer>> &&
    std::default_initializable<IdentityOf<Reducer>> && !NarrowsInLift<Reducer, Value> &&
    (LiftsWithIndex<Reducer, Value> || Lifts<Reducer, Value> ||
     (std::convertible_to<Value, IdentityOf<Reducer>> && !Narrows<Value, IdentityOf<Reducer>>));

// What `call_user` does for an operator(), this does for members: an unmarked one becomes a compile error.
#ifdef __CUDA_ARCH__
#define ISOGRID_CALLS_USER __device__ ISOGRID_INLINE
#else
#define ISOGRID_CALLS_USER ISOGRID_INLINE
#endif

template <class Reducer, class Value>
struct UsersFold {
  using State = IdentityOf<Reducer>;
  static constexpr bool any_order = false;

  Reducer reducer;

  ISOGRID_CALLS_USER State identity() const { return reducer.identity(); }

  ISOGRID_CALLS_USER State combine(const State& earlier, const State& later) const {
    return static_cast<State>(reducer.combine(earlier, later));
  }

  ISOGRID_CALLS_USER State lift(const Value& value, [[maybe_unused]] Index index) const {
    if constexpr (LiftsWithIndex<Reducer, Value>)
      return static_cast<State>(reducer.lift(value, index));
    else if constexpr (Lifts<Reducer, Value>)
      return static_cast<State>(reducer.lift(value));
    else
      return static_cast<State>(value);
  }

  ISOGRID_CALLS_USER auto finish(const State& state) const {
    if constexpr (requires { reducer.finish(state); })
      return reducer.finish(state);
    else
      return state;
  }
};

#undef ISOGRID_CALLS_USER

}  // namespace isogrid::detail
