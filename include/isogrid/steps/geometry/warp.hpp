#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/geometry/nearest_definition.hpp"
#include "isogrid/steps/geometry/warp_definition.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError for a negative size.
Shape shape_after_warp(const Shape& input, Size size, std::string_view call);

/// The input pixels under an output pixel, on average.
double zoom_of(std::span<const Affine> matrices, Size size);
double zoom_of(std::span<const Perspective> matrices, Size size);

Recipe gather_stage(PerItem<Projected<Affine>> positions, Sampling how, CpuBorder border);
Recipe gather_stage(PerItem<Projected<Perspective>> positions, Sampling how, CpuBorder border);
Recipe gather_stage(PerItem<PositionMap> positions, Sampling how, CpuBorder border);

/// `linear`, `nearest` and `cubic`.
template <class Method>
concept SamplingMethod =
    std::same_as<Method, Bilinear> || std::same_as<Method, ByPicking<true>> || std::same_as<Method, Bicubic>;

template <SamplingMethod Method>
inline constexpr Sampling sampling_by = std::same_as<Method, Bilinear> ? Sampling::linear : Sampling::nearest;
template <>
inline constexpr Sampling sampling_by<Bicubic> = Sampling::cubic;

/// What warps and remaps have in common.
template <class B, Sampling How>
struct Gather : std::conditional_t<How == Sampling::nearest, Rearranging<B>, Interpolating<B>> {
  /// `cost` is that of a bilinear sample.
  static constexpr StepTraits traits_of_gather(const char* name, int cost) {
    constexpr int taps = How == Sampling::linear ? 2 : CubicTaps::count,
                  side = How == Sampling::nearest ? 1 : taps;
    return {.name = name,
            .footprint = Footprint::gather,
            .cost = cost + 4 * (side * side - 4),
            .channels = channels_with<B>,
            .sizing = Sizing::uniform,
            .taps = side * side,
            .scheme = How == Sampling::linear ? Scheme::sampling : Scheme::patches,
            .works_in_floats = How != Sampling::nearest,
            .has_list = true};
  }

  template <class Input>
  static CpuBorder border_for_cpu(const B& border) {
    return How == Sampling::nearest ? cpu_border<Input>(border) : cpu_border_for_floats<Input>(border);
  }
};

template <class Matrix, class B, Sampling How = Sampling::linear>
struct WarpStep : Gather<B, How> {
  static constexpr StepTraits traits = Gather<B, How>::traits_of_gather("warp", /*cost=*/24);
  using Definition = Warping<Matrix, B, How>;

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

  Definition bind(Binding& binding) const {
    return {matrices.bind(binding, "matrices"), size, border, one_matrix};
  }

  template <class Input>
  static Recipe cpu_stage(const Definition& warp) {
    const auto positions = [](const Definition& of, Index item) { return of.positions(item); };
    return gather_stage(PerItem<Projected<Matrix>>{warp, positions}, How,
                        WarpStep::template border_for_cpu<Input>(warp.border));
  }
};

template <class B, Sampling How = Sampling::linear>
struct Remap : Gather<B, How> {
  /// Its loads have to wait for that of the position.
  static constexpr StepTraits traits = Gather<B, How>::traits_of_gather("remap", /*cost=*/48);

  View<const Vec<float, 2>, 2> positions;
  B border;

  Shape shape(const Shape& input) const {
    return shape_after_warp(input, {.width = positions.extent(1), .height = positions.extent(0)}, "remap");
  }

  Remapping<B, How> bind(Binding& binding) const {
    binding.reads(region_of(positions), "map");
    return {{item_of<2>(positions, 0), positions.extent(0), positions.extent(1)}, border};
  }

  template <class Input>
  static Recipe cpu_stage(const Remapping<B, How>& remap) {
    const auto positions = [](const PositionMap& map, Index) { return map; };
    return gather_stage(PerItem<PositionMap>{remap.positions, positions}, How,
                        Remap::template border_for_cpu<Input>(remap.border));
  }
};

}  // namespace detail

/// The matrix takes a position of the *output* to the input, as under OpenCV's WARP_INVERSE_MAP; pass
/// `inverse(matrix)` for one that goes the other way. `linear` and `cubic` give floats; `nearest` keeps the
/// type.
template <detail::WarpMatrix Matrix, detail::BorderRule B = int,
          detail::SamplingMethod Method = detail::Bilinear>
detail::WarpStep<Matrix, B, detail::sampling_by<Method>> warp(const Matrix& output_to_input, Size size,
                                                              B border = 0, Method = {}) {
  return {{}, {detail::ItemList{std::vector{output_to_input}}}, size, border, true};
}

/// A batch with an item for each matrix of a list or a View, paired with images as the boxes of `crop` are.
template <detail::List Matrices, detail::BorderRule B = int, detail::SamplingMethod Method = detail::Bilinear>
  requires detail::WarpMatrix<detail::EntryOf<Matrices>>
detail::WarpStep<detail::EntryOf<Matrices>, B, detail::sampling_by<Method>> warp(
    const Matrices& output_to_input, Size size, B border = 0, Method = {}) {
  return {{}, {detail::list_of(output_to_input)}, size, border, false};
}

/// Samples, as `warp` takes them, at the (x, y) that the map holds for each pixel of the output.
template <detail::BorderRule B = int, detail::SamplingMethod Method = detail::Bilinear>
detail::Remap<B, detail::sampling_by<Method>> remap(View<const Vec<float, 2>, 2> positions, B border = 0,
                                                    Method = {}) {
  return {{}, positions, border};
}

}  // namespace isogrid
