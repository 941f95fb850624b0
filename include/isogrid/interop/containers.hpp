#pragma once

#include <iterator>
#include <ranges>
#include <type_traits>

#include "isogrid/isogrid.hpp"

namespace isogrid {

namespace detail {

/// Views, cv::Mats and mdspans are no ranges, and the pointer of a thrust::device_vector is not a plain one.
template <class Container>
concept PlainArray = std::ranges::range<Container> && requires(Container& container) {
  std::size(container);
  requires std::is_pointer_v<decltype(std::data(container))>;
};

}  // namespace detail

/// The elements of a std::vector, a std::span, an array or any other contiguous container, with no copy. A
/// span of a GPU's memory needs its `space` named.
template <detail::PlainArray Container>
auto as_view(Container&& elements, Space space = Space::host) {
  static_assert(std::ranges::borrowed_range<Container>,
                "isogrid: the view of a temporary container would dangle; name the container first");
  using Element = std::remove_pointer_t<decltype(std::data(elements))>;
  return View<Element, 1>{std::data(elements), {std::size(elements)}, space};
}

}  // namespace isogrid
