#pragma once

#include "isogrid/chain/chain.hpp"
#include "isogrid/steps/sources/read_definition.hpp"

namespace isogrid {

namespace detail {

/// Says where the planes of an item lie, and returns its extents. Packed pixels are one plane.
using PlaneFinder = PerItem<Extents<2>, MemoryRows*>;

Recipe memory_stage(PlaneFinder find, bool packed);

/// For a source whose images are `Packed`.
template <class Definition>
Recipe packed_source_stage(const Definition& source) {
  const auto find = [](const Definition& of, Index item, MemoryRows* planes) {
    const auto image = of.image(item);
    planes[0] = image.memory;
    return Extents{image.rows(), image.cols()};
  };
  return memory_stage({source, find}, /*packed=*/true);
}

inline constexpr StepTraits traits_of_read{.name = "read", .footprint = Footprint::source, .in_memory = true};

template <class T, int Rank>
struct Read : Step {
  using Value = T;
  static constexpr StepTraits traits = traits_of_read;

  View<const T, Rank> view;

  Shape shape() const { return Shape{view.extents()}; }

  Reading<T, Rank> bind(Binding& binding) const {
    binding.reads(region_of(view), "source");
    return {view};
  }

  static Recipe cpu_stage(const Reading<T, Rank>& source) { return packed_source_stage(source); }
};

}  // namespace detail

/// Starts a chain from a borrowed view. Its last two axes are an image; any before them are a batch.
template <class T, int Rank>
auto read(View<T, Rank> view) {
  static_assert(std::is_trivially_copyable_v<T>, "isogrid: read takes trivially copyable elements");
  return detail::start_chain(detail::Read<std::remove_const_t<T>, Rank>{{}, view});
}

}  // namespace isogrid
