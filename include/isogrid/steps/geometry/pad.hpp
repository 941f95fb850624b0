#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/steps/geometry/pad_definition.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError for a negative margin.
Shape shape_after_pad(const Shape& input, const Margins& margins);

/// Throws ShapeError for a box of no area.
Shape shape_after_center_crop(const Shape& input, Size size);
/// With no size it takes the largest. Throws ShapeError if an image is known not to fit.
Shape shape_after_pad_to(const Shape& input, std::optional<Size> size);

Recipe pad_stage(const Margins& margins, CpuBorder border);
Recipe canvas_stage(const Canvas& canvas, CpuBorder border);

template <class B>
struct Pad : Rearranging<B> {
  static constexpr StepTraits traits{.name = "pad",
                                     .footprint = Footprint::address,
                                     .cost = 2,
                                     .channels = channels_with<B>,
                                     .mirrors = !Pixel<B>};

  Padding<B> definition;

  Shape shape(const Shape& input) const { return shape_after_pad(input, definition.margins); }

  Padding<B> bind(Binding&) const { return definition; }

  template <class Input>
  static Recipe cpu_stage(const Padding<B>& pad) {
    return pad_stage(pad.margins, cpu_border<Input>(pad.border));
  }
};

/// `center_crop` if it may cut, and else `pad_to`.
template <class B, bool Cuts>
struct PlaceOnCanvas : Rearranging<B> {
  static constexpr StepTraits traits{.name = Cuts ? "center_crop" : "pad_to",
                                     .footprint = Footprint::address,
                                     .cost = 2,
                                     .channels = channels_with<B>,
                                     .sizing = Sizing::uniform,
                                     .mirrors = !Pixel<B>};

  std::optional<Size> size;
  Placing<B> definition;

  Shape shape(const Shape& input) {
    Shape output =
        Cuts ? shape_after_center_crop(input, size.value_or(Size{})) : shape_after_pad_to(input, size);
    definition.canvas.size = {.width = output.cols(), .height = output.rows()};
    return output;
  }

  Placing<B> bind(Binding&) const { return definition; }

  template <class Input>
  static Recipe cpu_stage(const Placing<B>& placing) {
    return canvas_stage(placing.canvas, cpu_border<Input>(placing.border));
  }
};

}  // namespace detail

template <detail::BorderRule B = int>
detail::Pad<B> pad(Margins margins, B border = 0) {
  return {{}, {margins, border}};
}

/// The middle of each image, as torchvision takes it. One that is too small gets the border around it.
template <detail::BorderRule B = int>
detail::PlaceOnCanvas<B, true> center_crop(Size size, B border = 0) {
  return {{}, size, {{size, Placement::center}, border}};
}

/// Brings images of several sizes to one, by the border.
template <detail::BorderRule B = int>
detail::PlaceOnCanvas<B, false> pad_to(Size size, B border = 0, Placement placement = Placement::top_left) {
  return {{}, size, {{size, placement}, border}};
}

/// The same, to the largest width and the largest height of the batch.
template <detail::BorderRule B = int>
detail::PlaceOnCanvas<B, false> pad_to_largest(B border = 0, Placement placement = Placement::top_left) {
  return {{}, {}, {{{}, placement}, border}};
}

}  // namespace isogrid
