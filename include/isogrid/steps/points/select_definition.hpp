#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

/// A choice of `select` that is an image: the element at that place of the Tuple.
template <std::size_t Place>
struct FromImage {
  template <class Values>
  ISOGRID_HD ISOGRID_INLINE auto of(const Values& values) const {
    return get<Place>(values);
  }
};

template <Pixel P>
struct FromConstant {
  P pixel;

  template <class Values>
  ISOGRID_HD ISOGRID_INLINE P of(const Values&) const {
    return pixel;
  }
};

/// Takes a mask, or a Tuple that starts with one.
template <class Result, class IfTrue, class IfFalse>
struct PickByMask {
  static constexpr StepTraits traits{.name = "select", .cost = 2, .channels = ChannelUse::mixed};

  IfTrue if_true;
  IfFalse if_false;

  template <class Values>
  ISOGRID_HD ISOGRID_INLINE Result operator()(const Values& values) const {
    if constexpr (is_tuple<Values>) {
      using T = ChannelOf<Result>;
      const auto a = if_true.of(values);
      const auto b = if_false.of(values);
      return make_pixel<Result>([&](int c) {
        return isogrid::select(channel(get<0>(values), c) != 0, saturate_cast<T>(channel(a, c)),
                               saturate_cast<T>(channel(b, c)));
      });
    } else {
      return (*this)(Tuple<Values>{values});
    }
  }
};

}  // namespace isogrid::detail
