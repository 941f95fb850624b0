#pragma once

#include "isogrid/core/tuple.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid {
namespace detail {

enum class Logic { bit_and, bit_or, bit_xor };

inline constexpr const char* names_of_logic[] = {"bitwise_and", "bitwise_or", "bitwise_xor"};

struct IntegerChannels;

/// The result has the type of the pixel, and the other operand is cut down to that.
template <Logic Kind, Pixel P, Pixel Operand>
ISOGRID_HD ISOGRID_INLINE P bitwise(const P& pixel, const Operand& operand) {
  using T = ChannelOf<P>;
  return make_pixel<P>([&](int c) {
    const auto a = +channel(pixel, c), b = +static_cast<T>(channel(operand, c));
    if constexpr (Kind == Logic::bit_and)
      return static_cast<T>(a & b);
    else
      return static_cast<T>(Kind == Logic::bit_or ? a | b : a ^ b);
  });
}

template <class P, class Operand>
concept BitsFor = PixelFor<P, Operand> && std::integral<ChannelOf<P>> && std::integral<ChannelOf<Operand>>;

template <Logic Kind, class Operand>
struct BitwiseWithConstant {
  using Takes = IntegerChannels;
  static constexpr StepTraits traits{.name = names_of_logic[static_cast<int>(Kind)],
                                     .channels = channels_with<Operand>};

  Operand operand;

  template <BitsFor<Operand> P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    return bitwise<Kind>(pixel, operand);
  }
};

template <Logic Kind>
struct BitwiseOfPair {
  static constexpr StepTraits traits{.name = names_of_logic[static_cast<int>(Kind)],
                                     .channels = ChannelUse::mixed};

  template <class P, class Other>
  ISOGRID_HD ISOGRID_INLINE P operator()(const Tuple<P, Other>& both) const {
    return bitwise<Kind>(get<0>(both), get<1>(both));
  }
};

struct BitwiseNot {
  using Takes = IntegerChannels;
  static constexpr StepTraits traits{.name = "bitwise_not"};

  template <BitsFor<int> P>
  ISOGRID_HD ISOGRID_INLINE P operator()(const P& pixel) const {
    return bitwise<Logic::bit_xor>(pixel, -1);
  }
};

}  // namespace detail

ISOGRID_CONSTANT detail::BitwiseNot bitwise_not{};

}  // namespace isogrid
