#pragma once

#include "isogrid/chain/masked.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/ops/operation.hpp"

namespace isogrid::detail {

/// The operation behind `where(test)`.
template <class Test>
struct Testing {
  using Takes = typename detail::Takes<Test>::Type;
  static constexpr StepTraits traits = renamed(traits_of<Test>, "where", ChannelUse::mixed);

  Test test;

  template <class Value>
    requires Operation<Test, Unmasked<Value>> && std::same_as<ResultOf<Test, Unmasked<Value>>, bool>
  ISOGRID_HD ISOGRID_INLINE Masked<Unmasked<Value>> operator()(const Value& value) const {
    const auto masked = as_masked(value);
    return kept_if(masked, call_user(test, masked.value));
  }
};

template <class Test>
inline constexpr bool trivially_copyable<Testing<Test>> = trivially_copyable<Test>;

/// The operation behind `where(mask)`.
struct Masking {
  static constexpr StepTraits traits{.name = "where", .channels = ChannelUse::mixed};

  template <class Value, class Flag>
  ISOGRID_HD ISOGRID_INLINE Masked<Unmasked<Value>> operator()(const Tuple<Value, Flag>& both) const {
    return kept_if(get<0>(both), static_cast<bool>(get<1>(both)));
  }
};

}  // namespace isogrid::detail
