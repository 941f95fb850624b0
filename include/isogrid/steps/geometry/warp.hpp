#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/geometry/warp_definition.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError for a negative size.
Shape shape_after_warp(const Shape& input, Size size, std::string_view call);

/// The input pixels under an output pixel, on average.
double zoom_of(std::span<const Affine> matrices, Size size);
double zoom_of(std::span<const Perspective> matrices, Size size);

Recipe gather_stage(PerItem<Projected<Affine>> positions, CpuBorder border);
Recipe gather_stage(PerItem<Projected<Perspective>> positions, CpuBorder border);
Recipe gather_stage(PerItem<PositionMap> positions, CpuBorder border);

template <class B>
constexpr StepTraits traits_of_gather(const char* name, int cost) {
  return {.name = name,
          .footprint = Footprint::gather,
          .cost = cost,
          .channels = channels_with<B>,
          .sizing = Sizing::uniform,
          .taps = 4,
          .scheme = Scheme::sampling,
          .works_in_floats = true};
}

template <class Matrix, class B>
struct WarpStep : Interpolating<B> {
  static constexpr StepTraits traits = traits_of_gather<B>("warp", /*cost=*/24);

  PairedList<Matrix> matrices;
  Size size;
  B border;
  bool one_matrix;

  Shape shape(const Shape& input) {
    return shape_after_warp(one_matrix ? input : matrices.pair_with(input, "warp", "matrices"), size, "warp");
  }

  void declare(Node& node) const {
    if (const auto* const known = matrices.entries.owned()) node.zoom = zoom_of(*known, size);
  }

  Warping<Matrix, B> bind(Binding& binding) const {
    return {matrices.bind(binding, "matrices"), size, border, one_matrix};
  }

  template <class Input>
  static Recipe cpu_stage(const Warping<Matrix, B>& warp) {
    const auto positions = [](const Warping<Matrix, B>& of, Index item) { return of.positions(item); };
    return gather_stage(PerItem<Projected<Matrix>>{warp, positions},
                        cpu_border_for_floats<Input>(warp.border));
  }
};

template <class B>
struct Remap : Interpolating<B> {
  /// Its loads have to wait for that of the position.
  static constexpr StepTraits traits = traits_of_gather<B>("remap", /*cost=*/48);

  View<const Vec<float, 2>, 2> positions;
  B border;

  Shape shape(const Shape& input) const {
    return shape_after_warp(input, {.width = positions.extent(1), .height = positions.extent(0)}, "remap");
  }

  Remapping<B> bind(Binding& binding) const {
    binding.reads(region_of(positions), "map");
    return {{item_of<2>(positions, 0), positions.extent(0), positions.extent(1)}, border};
  }

  template <class Input>
  static Recipe cpu_stage(const Remapping<B>& remap) {
    const auto positions = [](const PositionMap& map, Index) { return map; };
    return gather_stage(PerItem<PositionMap>{remap.positions, positions},
                        cpu_border_for_floats<Input>(remap.border));
  }
};

}  // namespace detail

/// Bilinear, to floats. The matrix takes a position of the *output* to the input, as under OpenCV's
/// WARP_INVERSE_MAP; pass `inverse(matrix)` for one that goes the other way.
template <detail::WarpMatrix Matrix, detail::BorderRule B = int>
detail::WarpStep<Matrix, B> warp(const Matrix& output_to_input, Size size, B border = 0) {
  return {{}, {detail::ItemList{std::vector{output_to_input}}}, size, border, true};
}

/// A batch with an item for each matrix of a list or a View, paired with images as the boxes of `crop` are.
template <detail::List Matrices, detail::BorderRule B = int>
  requires detail::WarpMatrix<detail::EntryOf<Matrices>>
detail::WarpStep<detail::EntryOf<Matrices>, B> warp(const Matrices& output_to_input, Size size,
                                                    B border = 0) {
  return {{}, {detail::list_of(output_to_input)}, size, border, false};
}

/// Bilinear samples, as floats, at the (x, y) that the map holds for each pixel of the output.
template <detail::BorderRule B = int>
detail::Remap<B> remap(View<const Vec<float, 2>, 2> positions, B border = 0) {
  return {{}, positions, border};
}

}  // namespace isogrid
