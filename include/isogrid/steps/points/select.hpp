#pragma once

#include "isogrid/steps/points/select_definition.hpp"
#include "isogrid/steps/sources/zip.hpp"

namespace isogrid {

namespace detail {

/// A constant stays as it is, and a view becomes a chain.
template <class Input>
auto as_choice(const Input& input) {
  if constexpr (Pixel<Input>)
    return input;
  else if constexpr (AnyBroken<Input>)
    return 0;  // The mistake in it has been reported.
  else
    return as_chain(input);
}

template <class Choice>
struct ValueOfChoice : std::type_identity<Choice> {};

template <class Steps, int Length>
struct ValueOfChoice<Chain<Steps, Length>> : std::type_identity<typename Steps::Value> {};

inline Shape shape_of_select(std::span<const Shape> shapes) { return common_batch(shapes, "select"); }

/// Stands for a set of types in error messages: one number, or one for each channel of these.
template <class A, class B>
struct MaskFor;

template <class IfTrue, class IfFalse>
struct Select : CompoundStep {
  using A = typename ValueOfChoice<IfTrue>::type;
  using B = typename ValueOfChoice<IfFalse>::type;

  /// A constant takes the type of the image beside it.
  static auto channel_of_result() {
    if constexpr (Pixel<IfTrue> != Pixel<IfFalse> || std::same_as<ChannelOf<A>, ChannelOf<B>>)
      return ChannelOf<std::conditional_t<Pixel<IfTrue>, B, A>>{};
    else if constexpr (Mixable<ChannelOf<A>, ChannelOf<B>>)
      return Common<ChannelOf<A>, ChannelOf<B>>{};
    else
      return decltype(ChannelOf<A>{} + ChannelOf<B>{}){};
  }

  using Widest = std::conditional_t<PixelTraits<A>::is_vec, A, B>;
  using Result = WithChannel<Widest, decltype(channel_of_result())>;

  using Takes = MaskFor<A, B>;
  template <class Mask>
  static constexpr bool takes = Pixel<Mask> && PixelFor<Widest, Mask> && PixelFor<Widest, B>;
  IfTrue if_true;
  IfFalse if_false;

  template <class Mask>
  auto parts() const {
    if constexpr (Pixel<IfTrue> && Pixel<IfFalse>)
      return std::tuple{picking(FromConstant<A>{if_true}, FromConstant<B>{if_false})};
    else if constexpr (Pixel<IfTrue>)
      return std::tuple{join_with(shape_of_select, if_false),
                        picking(FromConstant<A>{if_true}, FromImage<1>{})};
    else if constexpr (Pixel<IfFalse>)
      return std::tuple{join_with(shape_of_select, if_true),
                        picking(FromImage<1>{}, FromConstant<B>{if_false})};
    else
      return std::tuple{join_with(shape_of_select, if_true, if_false),
                        picking(FromImage<1>{}, FromImage<2>{})};
  }

  template <class First, class Second>
  static Map<PickByMask<Result, First, Second>> picking(First first, Second second) {
    return {{}, {first, second}};
  }
};

}  // namespace detail

/// Takes the chain's values as a mask: `if_true` where it is not zero, and else `if_false`. Each is a
/// constant, or a view or a chain of the mask's shape; a single image is broadcast. A mask of several
/// channels chooses for each.
template <class IfTrue, class IfFalse>
auto select(const IfTrue& if_true, const IfFalse& if_false) {
  using Step = detail::Select<decltype(detail::as_choice(if_true)), decltype(detail::as_choice(if_false))>;
  return Step{{}, detail::as_choice(if_true), detail::as_choice(if_false)};
}

}  // namespace isogrid
