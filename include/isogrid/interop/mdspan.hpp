#pragma once

#include <concepts>
#include <cstddef>

#include "isogrid/isogrid.hpp"

#include "isogrid/interop/foreign.hpp"

namespace isogrid {

namespace detail {

/// By its members, so that std::mdspan, cuda::std::mdspan and Kokkos's all count and none is included.
template <class Array>
concept Mdspan = requires(const Array& array) {
  typename Array::element_type;
  array.data_handle();
  array.mapping();
};

}  // namespace detail

/// The elements of an mdspan, with no copy. One of a GPU's memory needs its `space` named. Throws ShapeError
/// unless its strides are row-major, with the elements of a row adjacent.
template <detail::Mdspan Array>
auto as_view(const Array& array, Space space = Space::host) {
  using Element = typename Array::element_type;
  constexpr std::size_t rank = Array::rank();
  static_assert(1 <= rank && rank <= detail::max_rank, "isogrid: ranks go from 1 to 5");
  static_assert(std::same_as<typename Array::data_handle_type, Element*> &&
                    std::same_as<typename Array::reference, Element&> && Array::is_always_strided(),
                "isogrid: as_view takes an mdspan with strides, whose accessor gives plain references");
  Index extents[rank], strides[rank];
  for (std::size_t axis = 0; axis < rank; ++axis) {
    extents[axis] = static_cast<Index>(array.extent(axis));
    strides[axis] = static_cast<Index>(array.stride(axis));
  }
  // A layout of the user's own may start past the handle.
  const Element* const first = [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    return array.data_handle() +
           (array.empty() ? 0 : array.mapping()(typename Array::index_type{Axis * 0}...));
  }(std::make_index_sequence<rank>{});
  return View<Element, rank>{detail::region_of_elements(
      {"mdspan", first, space, extents, strides, sizeof(Element)}, sizeof(Element))};
}

}  // namespace isogrid
