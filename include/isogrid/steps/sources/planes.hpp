#pragma once

#include <vector>

#include "isogrid/steps/sources/planes_definition.hpp"
#include "isogrid/steps/sources/read.hpp"

namespace isogrid {

namespace detail {

template <class T, int N>
struct PlanarSource : Step {
  using Value = Vec<T, N>;
  static constexpr StepTraits traits{.name = "read planes", .footprint = Footprint::source, .cost = 3};

  template <class Definition>
  static Recipe cpu_stage(const Definition& source) {
    const auto find = [](const Definition& of, Index item, MemoryRows* planes) {
      const PlanarImage<T, N> image = of.image(item);
      for (int c = 0; c < N; ++c) planes[c] = image.planes[c].memory;
      return Extents{image.rows(), image.cols()};
    };
    return memory_stage({source, find}, /*packed=*/false);
  }
};

template <class T, int Rank, int N>
struct ReadPlanes : PlanarSource<T, N> {
  ReadingPlanes<T, Rank, N> definition;

  Shape shape() const {
    std::vector<Shape> shapes;
    for (const auto& plane : definition.planes.values) shapes.emplace_back(plane.view.extents());
    return common_shape(shapes, "read_planes");
  }

  ReadingPlanes<T, Rank, N> bind(Binding& binding) const {
    for (const auto& plane : definition.planes.values) binding.reads(region_of(plane.view), "source");
    return definition;
  }
};

template <class T, int Rank, int N>
struct ReadPlanar : PlanarSource<T, N> {
  View<const T, Rank> view;

  Shape shape() const {
    std::vector<Index> extents;
    for (int axis = 0; axis < Rank; ++axis)
      if (axis != Rank - 3) extents.push_back(view.extent(axis));
    return Shape{extents};
  }

  ReadingPlanar<T, Rank, N> bind(Binding& binding) const {
    binding.reads(region_of(view), "source");
    return {view};
  }
};

[[noreturn]] void throw_wrong_plane_count(std::span<const Index> extents, int channels);

}  // namespace detail

/// Starts a chain from a view for each channel. They have the same extents, but each its own pointer and
/// pitch.
template <class T, int Rank, class... Others>
auto read_planes(View<T, Rank> first, Others... others) {
  using Plane = detail::Reading<std::remove_const_t<T>, Rank>;
  return detail::start_chain(detail::ReadPlanes<std::remove_const_t<T>, Rank, 1 + sizeof...(Others)>{
      {}, {{{Plane{first}, Plane{others}...}}}});
}

/// Starts a chain from `{channels, rows, cols}` or `{items, channels, rows, cols}`: what the sink `planar`
/// writes.
template <int Channels, class T, int Rank>
  requires(Rank >= 3)
auto read_planar(View<T, Rank> view) {
  if (view.extent(Rank - 3) != Channels) detail::throw_wrong_plane_count(view.extents(), Channels);
  return detail::start_chain(detail::ReadPlanar<std::remove_const_t<T>, Rank, Channels>{{}, view});
}

}  // namespace isogrid
