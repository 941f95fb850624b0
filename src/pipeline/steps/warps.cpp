// The warps and remaps of a Pipeline. Their typed steps are bilinear, which only stands in for the mode.

#include "isogrid/steps/geometry/warp.hpp"
#include "pipeline/steps/typed_step.hpp"

namespace isogrid::detail {

namespace {

/// `positions(definition)` gives them for the CPU, and `on_grid(definition, border, mode)` the same for a
/// grid.
template <template <Sampling> class Own, class Typed, class Positions, class OnGrid>
Resolver sampling(const Typed& step, const Call& call, Positions positions, OnGrid on_grid) {
  const auto how = static_cast<Sampling>(call.choice("mode", sampling_names));
  constexpr StepTraits all[] = {Own<Sampling::linear>::traits, Own<Sampling::nearest>::traits,
                                Own<Sampling::cubic>::traits};
  return [=, traits = all[static_cast<int>(how)], given = BorderArgument{call, "border"},
          mode = text("Sampling::", call["mode"].text())](const PixelType& input) {
    const PixelBorder border = given.of(input);
    ResolvedStep made = resolved_from(
        step, input,
        [=](const auto& of) {
          return gather_stage(positions(of), how, border.for_cpu(traits.works_in_floats));
        },
        [=](const auto& of) { return on_grid(of, border.for_grid(), mode); });
    made.declared = {border.added_to(traits), traits.works_in_floats ? made.declared.gives : input};
    return std::vector{made};
  };
}

template <Sampling How>
using AnyWarp = WarpStep<Affine, Border, How>;
template <Sampling How>
using AnyRemap = Remap<Border, How>;

template <class Matrix>
Resolver warping(const Call& call, bool one_matrix) {
  using Definition = Warping<Matrix, Border>;
  const ItemList<Matrix> matrices = list_from<Matrix, float>(call, "matrix", 2);
  const Size size = call.size();
  return sampling<AnyWarp>(
      WarpStep<Matrix, Border>{{}, {matrices}, size, stand_in, one_matrix}, call,
      [](const Definition& warp) {
        return PerItem<Projected<Matrix>>{
            warp, [](const Definition& of, Index item) { return of.positions(item); }};
      },
      [](const Definition& warp, const DeviceValue& border, std::string_view mode) {
        return struct_of(
            instance("Warping", {spelling_of<Matrix>(), border.type, mode}),
            {device_value(warp.matrices), device_value(warp.size), border, device_value(warp.one_matrix)});
      });
}

Resolver make_warp(const Call& call) {
  const Array& matrix = call.array("matrix");
  const Index rows = matrix.rank == 2 || matrix.rank == 3 ? matrix.extents[matrix.rank - 2] : 0;
  if ((rows != 2 && rows != 3) || matrix.extents[matrix.rank - 1] != 3)
    throw ShapeError{text(call.about("matrix"),
                          "takes 2 x 3 or 3 x 3 numbers, or a list of such matrices, but is ",
                          matrix.rank == 0 ? "a number" : shape_text(matrix.shape()))};
  return keeping(matrix, rows == 2 ? warping<Affine>(call, matrix.rank == 2)
                                   : warping<Perspective>(call, matrix.rank == 2));
}

/// A `remap` whose map may be the step's own copy.
struct RemapOfAny : Remap<Border> {
  std::shared_ptr<const std::vector<float>> copy;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): steps are called by their own types.
  Remapping<Border> bind(Binding& binding) const {
    if (!copy || binding.on_host() || copy->empty()) return Remap<Border>::bind(binding);
    const void* const staged =
        binding.stage(std::as_bytes(std::span{*copy}), positions.size(), 0, "positions");
    return remap({staged, positions.extents(), Space::device}, stand_in).bind(binding);
  }
};

Resolver make_remap(const Call& call) {
  const Array& map = call.array("positions");
  if (map.rank != 3 || map.extents[2] != 2)
    throw ShapeError{text(call.about("positions"), "takes rows x columns x 2 numbers, but is ",
                          map.rank == 0 ? "a number" : shape_text(map.shape()))};
  if (map.is_view && (map.type != DType::float32 || !map.has_dense_rows(1)))
    throw TypeError{call.about("positions") + "in device memory has to have dense rows of float32"};
  RemapOfAny step{remap(View<const Vec<float, 2>, 2>{map.region(1)}, stand_in), {}};
  if (!map.is_view) {
    step.copy = std::make_shared<const std::vector<float>>(call.floats("positions", 3, 3));
    step.positions = {step.copy->data(), {map.extents[0], map.extents[1]}};
  }
  const auto positions = [](const Remapping<Border>& of) {
    return PerItem<PositionMap>{of.positions, [](const PositionMap& same, Index) { return same; }};
  };
  const auto on_grid = [](const Remapping<Border>& of, const DeviceValue& border, std::string_view mode) {
    return struct_of(instance("Remapping", {border.type, mode}), {device_value(of.positions), border});
  };
  return keeping(map, sampling<AnyRemap>(step, call, positions, on_grid));
}

}  // namespace

std::vector<StepKind> warping_steps() {
  const Parameter mode{"mode", Kind::text, "linear", true}, border{"border", Kind::border, 0};
  return {
      {"warp",
       {{"matrix", Kind::floats},
        {"width", Kind::integer, {}, true},
        {"height", Kind::integer},
        mode,
        border},
       "Samples where a 2 x 3 or 3 x 3 matrix takes each position of the output: by linear or cubic to "
       "floats, or by "
       "nearest, which keeps the type. A list of matrices gives an item each.",
       make_warp},
      {"remap",
       {{"positions", Kind::floats}, mode, border},
       "Samples as `warp` does, at the x and y that the map holds for each pixel of the output.",
       make_remap},
  };
}

}  // namespace isogrid::detail
