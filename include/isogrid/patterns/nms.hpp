#pragma once

#include "isogrid/patterns/grid/nms.hpp"
#include "isogrid/patterns/sort.hpp"
#include "isogrid/steps/geometry/detections_definition.hpp"

namespace isogrid {

namespace detail {

/// A call of `nms`, with its types erased.
struct Suppression {
  Region boxes, scores;
  std::optional<Region> labels;
  double threshold;
  Region kept, count;

  /// Throws ShapeError, ValueError or SpaceError.
  void check(const Executor& exec) const;

  void run_on_cpu(const Cpu& exec) const;
  void run_on_grid(const Executor& exec, FunctionRef<void(const Sorting&)> sort,
                   FunctionRef<void(const Grid&, const Suppress&)> launch) const;
};

template <class T>
concept Box = ViewOf<T, Detection> || ViewOf<T, Vec<float, 4>>;

template <class Exec>
void run_nms(const Exec& exec, const Suppression& nms) {
  if constexpr (can_launch<Exec>()) {
    nms.check(exec);
    if constexpr (std::derived_from<Exec, Cpu>)
      nms.run_on_cpu(exec);
    else
      nms.run_on_grid(
          exec, [&](const Sorting& sorting) { run_sort<float, std::uint32_t, 1>(exec, sorting); },
          [&](const Grid& grid, const Suppress& body) { launch_grid(exec, "nms", grid, body); });
  }
}

}  // namespace detail

/// Non-maximum suppression, as in torchvision: from the highest score on, a box is kept unless its
/// intersection over union with a kept one is over the threshold. The indexes of the first that fit go to the
/// front of `kept`, and their number to the one element of `kept_count`. A box is a Detection, which
/// suppresses only those of its own frame, or left, top, right and bottom. It does not wait for a GPU.
template <std::derived_from<Executor> Exec, detail::Box Box, detail::AtomicInteger Place,
          detail::AtomicInteger Count>
void nms(const Exec& exec, View<Box, 1> boxes, View<const float, 1> scores, double threshold,
         View<Place, 1> kept, View<Count, 1> kept_count) {
  using detail::region_of;
  detail::run_nms(
      exec, {region_of(boxes), region_of(scores), {}, threshold, region_of(kept), region_of(kept_count)});
}

/// The same within each class.
template <std::derived_from<Executor> Exec, detail::Box Box, class Label, detail::AtomicInteger Place,
          detail::AtomicInteger Count>
  requires detail::AtomicInteger<std::remove_const_t<Label>>
void nms(const Exec& exec, View<Box, 1> boxes, View<const float, 1> scores, View<Label, 1> classes,
         double threshold, View<Place, 1> kept, View<Count, 1> kept_count) {
  using detail::region_of;
  detail::run_nms(exec, {region_of(boxes), region_of(scores), region_of(classes), threshold, region_of(kept),
                         region_of(kept_count)});
}

}  // namespace isogrid
