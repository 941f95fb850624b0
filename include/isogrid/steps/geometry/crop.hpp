#pragma once

#include "isogrid/chain/border.hpp"
#include "isogrid/chain/item_list.hpp"
#include "isogrid/steps/geometry/crop_definition.hpp"

namespace isogrid {

namespace detail {

// These throw ShapeError for a box of no area.
Shape shape_after_crop(const Shape& input, const Rect& box);
Shape shape_after_crop(const Shape& batch, const ItemList<Rect>& boxes);

Recipe crop_stage(PerItem<Cutout> cutout, CpuBorder border);

/// What the ways to crop have in common.
template <class B>
struct Crop : Rearranging<B> {
  static constexpr StepTraits traits_of_crop(Sizing sizing, bool picks_items = false) {
    return {.name = "crop",
            .footprint = Footprint::address,
            .channels = channels_with<B>,
            .sizing = sizing,
            .broadcasts = sizing == Sizing::ragged,
            .picks_items = picks_items};
  }

  template <class Input, class Boxes>
  static Recipe cpu_stage(const Cropping<Boxes, B>& crop) {
    return crop_stage({crop.boxes, [](const Boxes& boxes, Index item) { return boxes(item); }},
                      cpu_border<Input>(crop.border));
  }
};

template <class B>
struct CropOne : Crop<B> {
  static constexpr StepTraits traits = Crop<B>::traits_of_crop(Sizing::uniform);

  Rect box;
  B border;

  Shape shape(const Shape& input) const { return shape_after_crop(input, box); }

  Cropping<SameBox, B> bind(Binding&) const { return {{box}, border}; }
};

template <class B>
struct CropList : Crop<B> {
  static constexpr StepTraits traits = Crop<B>::traits_of_crop(Sizing::ragged);

  PairedList<Rect> boxes;
  B border;

  Shape shape(const Shape& input) {
    return shape_after_crop(boxes.pair_with(input, "crop", "boxes"), boxes.entries);
  }

  Cropping<ListedBoxes, B> bind(Binding& binding) const { return {{boxes.bind(binding, "boxes")}, border}; }
};

}  // namespace detail

/// The same box of every image; outside the image it reads the border. Its sides must be positive.
template <detail::BorderRule B = int>
detail::CropOne<B> crop(Rect box, B border = 0) {
  return {{}, box, border};
}

/// A batch with an item for each box: all from one image, or each from its own image of a batch of as many.
///
/// The chain copies a vector, an array or a span. A View is borrowed, and read when the kernel runs: there a
/// box whose sides are not positive is blank throughout, and a resize has to follow.
template <detail::ListOf<Rect> Boxes, detail::BorderRule B = int>
detail::CropList<B> crop(const Boxes& boxes, B border = 0) {
  return {{}, {detail::list_of(boxes)}, border};
}

/// `crop({first, second})`
template <std::size_t N, detail::BorderRule B = int>
  requires(N > 1)
detail::CropList<B> crop(const Rect (&boxes)[N], B border = 0) {
  return {{}, {detail::list_of(boxes)}, border};
}

}  // namespace isogrid
