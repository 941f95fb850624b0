#pragma once

#include "isogrid/steps/points/where_definition.hpp"
#include "isogrid/steps/sources/zip.hpp"

namespace isogrid {

namespace detail {

/// Takes the shapes of a chain and of its mask. Throws ShapeError unless the mask has the chain's extents, or
/// those of one of its images.
Shape shape_under_mask(std::span<const Shape> shapes);

template <class MaskChain>
struct Where : CompoundStep {
  using Takes = void;

  template <class Value>
  static constexpr bool takes = true;

  MaskChain mask;

  template <class Value>
  auto parts() const {
    return std::tuple{join_with(shape_under_mask, mask), Map<Masking>{}};
  }
};

}  // namespace detail

/// The last step before `reduce` or `compact`: keeps the values for which `test(value)` is true. They keep
/// their indexes too.
template <class Test>
detail::Testing<Test> where(Test test) {
  return {std::move(test)};
}

/// Keeps the values at whose positions the mask is not zero. A mask of one image is broadcast.
template <class Steps, int Length>
detail::Where<detail::Chain<Steps, Length>> where(detail::Chain<Steps, Length> mask) {
  static_assert(std::is_arithmetic_v<typename Steps::Value>,
                "isogrid: a mask has one number or bool for each value");
  return {{}, std::move(mask)};
}

template <class T, int Rank>
auto where(View<T, Rank> mask) {
  return isogrid::where(isogrid::read(mask));
}

}  // namespace isogrid
