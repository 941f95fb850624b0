#pragma once

#include "isogrid/steps/geometry/crop.hpp"
#include "isogrid/steps/geometry/detections_definition.hpp"

namespace isogrid {

namespace detail {

Shape shape_after_detections(const Shape& input, Index slots, Index counts);
/// Throws ShapeError if the host can see a detection that has no area, or no frame in the batch.
Shape shape_after_detections(const Shape& input, const ItemList<Detection>& list);

template <class B>
struct CropDetectionList : Crop<B> {
  static constexpr StepTraits traits = Crop<B>::traits_of_crop(Sizing::ragged, /*picks_items=*/true);

  ItemList<Detection> list;
  B border;
  Index frames = 0;

  Shape shape(const Shape& input) {
    frames = input.items();
    return shape_after_detections(input, list);
  }

  void declare(Node& node) const {
    if (list.size() == 1 && list.owned()) node.picked = Items{list.owned()->front().frame, 1};
  }

  Cropping<ListedDetections, B> bind(Binding& binding) const {
    return {{list.bind(binding, "detections"), frames}, border};
  }
};

template <class Count, class B>
struct CropDetections : Crop<B> {
  static constexpr StepTraits traits = CropDetectionList<B>::traits;

  View<const Detection, 1> slots;
  View<const Count, 1> count;
  B border;
  Index frames = 0;

  Shape shape(const Shape& input) {
    frames = input.items();
    return shape_after_detections(input, slots.size(), count.size());
  }

  Cropping<CountedDetections<Count>, B> bind(Binding& binding) const {
    binding.reads(region_of(slots), "list of detections");
    binding.reads(region_of(count), "count of detections");
    return {{slots, count, frames}, border};
  }
};

}  // namespace detail

/// An item for each detection, so that the frames of a batch can have any number of boxes each. The list is
/// copied or borrowed as one of Rects is.
template <detail::ListOf<Detection> Detections, detail::BorderRule B = int>
detail::CropDetectionList<B> crop(const Detections& detections, B border = 0) {
  return {{}, detail::list_of(detections), border};
}

/// An item for each slot, of which the first `used(0)` hold detections. Both views are read when the kernel
/// runs, so a detector can feed this with no wait on the host. Corners round to the nearest pixel edge. A
/// slot that is unused, or has no area, a NaN or a frame outside the batch, is the border's constant
/// throughout. A resize has to follow.
template <class Slot, class Count, detail::BorderRule B = int>
  requires std::same_as<const Slot, const Detection> && std::integral<Count>
auto crop(View<Slot, 1> slots, View<Count, 1> used, B border = 0) {
  return detail::CropDetections<std::remove_const_t<Count>, B>{{}, slots, used, border};
}

}  // namespace isogrid
