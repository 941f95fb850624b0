#pragma once

#include "isogrid/core/integers.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/planner/declaration.hpp"

// An operation is any class with a const, ISOGRID_HD operator() from one value to another.
namespace isogrid {

/// Where a value lies, in the images of the step that gets it.
struct Position {
  Index item = 0;
  int row = 0, col = 0;
};

}  // namespace isogrid

namespace isogrid::detail {

/// The parameter is `void` where operator() is overloaded or a template.
template <class Result, class Op, class Parameter>
std::remove_cvref_t<Parameter> parameter_of(Result (Op::*)(Parameter) const);

template <class Op>
struct SoleParameter {
  using Type = void;
};

template <class Op>
  requires requires { parameter_of(&Op::operator()); }
struct SoleParameter<Op> {
  using Type = decltype(parameter_of(&Op::operator()));
};

/// C++ would pass a float to an operation on bytes, and drop the fraction in silence.
template <class Value, class Parameter>
concept Narrows = std::is_arithmetic_v<Value> && std::is_arithmetic_v<Parameter> && !Widens<Value, Parameter>;

template <class... Values, class Result, class Op, class... Parameters>
  requires(sizeof...(Values) == sizeof...(Parameters))
constexpr bool narrows_parameters(Result (Op::*)(Parameters...) const) {
  return (Narrows<Values, std::remove_cvref_t<Parameters>> || ...);
}

template <class Op, class... Values>
constexpr bool narrows_any() {
  if constexpr (requires { narrows_parameters<Values...>(&Op::operator()); })
    return narrows_parameters<Values...>(&Op::operator());
  else
    return false;
}

template <class Op>
concept Declared = std::same_as<decltype(Op::traits), const StepTraits>;

template <class Op>
concept Positional = Declared<Op> && Op::traits.uses_position;

template <class Op, class Value>
  requires(!Positional<Op>)
std::invoke_result_t<const Op&, const Value&> result_of_call(const Op&, const Value&);

template <Positional Op, class Value>
std::invoke_result_t<const Op&, const Value&, const Position&> result_of_call(const Op&, const Value&);

template <class Op, class Value>
using ResultOf =
    std::remove_cvref_t<decltype(result_of_call(std::declval<const Op&>(), std::declval<const Value&>()))>;

template <class Op, class Value>
concept Operation =
    std::is_class_v<Op> && !narrows_any<Op, Value>() && std::is_trivially_copyable_v<ResultOf<Op, Value>>;

/// What an operation takes, for error messages. One that is a template can say so with a member type `Takes`.
template <class Op>
struct Takes : SoleParameter<Op> {};

template <class Op>
  requires requires { typename Op::Takes; }
struct Takes<Op> {
  using Type = typename Op::Takes;
};

/// What an operation declares. Of a user's nothing is known, so it counts as costly.
template <class Op>
inline constexpr StepTraits traits_of{
    .name = "your operation", .cost = 24, .channels = ChannelUse::mixed, .built_in = false};

template <Declared Op>
inline constexpr StepTraits traits_of<Op> = Op::traits;

/// For an operation that applies another. No rewrite looks inside it.
constexpr StepTraits renamed(StepTraits traits, const char* name, ChannelUse channels) {
  traits.name = name;
  traits.channels = channels;
  traits.role = Role::none;
  return traits;
}

/// Whether a copy of its bytes is all that a GPU needs of the operation.
template <class Op>
inline constexpr bool trivially_copyable =
#ifdef __CUDACC_EXTENDED_LAMBDA__
    __nv_is_extended_host_device_lambda_closure_type(Op) ||
#endif
    std::is_trivially_copyable_v<Op>;

// Stand for sets of types in error messages.
struct AnyPixel;
struct ThreeOrFourChannels;
template <int N>
struct Channels;

/// A parameter of an operation is one number for all channels, or a Vec with a number for each.
template <class P, class Parameter>
concept PixelFor = Pixel<P> && (!PixelTraits<Parameter>::is_vec || channels_of<P> == channels_of<Parameter>);

/// The type of `A + B`, but never an unsigned one that would make a negative int large.
template <class A, class B, class Sum = decltype(A{} + B{})>
using Joint = std::conditional_t<std::same_as<Sum, unsigned> && (std::is_signed_v<A> || std::is_signed_v<B>),
                                 std::int64_t, Sum>;

/// How an operation with such parameters uses the channels.
template <class... Parameters>
inline constexpr ChannelUse channels_with =
    (PixelTraits<Parameters>::is_vec || ...) ? ChannelUse::apart : ChannelUse::alike;

template <class Parameter>
using TakenWith =
    std::conditional_t<PixelTraits<Parameter>::is_vec, Channels<channels_of<Parameter>>, AnyPixel>;

}  // namespace isogrid::detail
