#pragma once

#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/core/cast.hpp"
#include "isogrid/steps/geometry/resize_definition.hpp"

// The ways to give each image of a resize a size of its own.
namespace isogrid {

/// Of the side that follows from the aspect.
enum class Rounding {
  down,     ///< As in torchvision.
  half_up,  ///< As in `letterbox`.
  yolo,     ///< Ultralytics': to the nearest, and to the even one at a tie.
};

/// A size that keeps an image's aspect. `shortest_edge`, `longest_edge` and `fit_within` make one.
struct KeptAspect {
  int shortest = 0;  ///< 0 if the image is to be as large as `within` lets it.
  Size within{};     ///< No limit if both sides are 0.
  Rounding rounding = Rounding::down;

  /// For an image that has pixels. Neither side of the result is under 1.
  ISOGRID_HD Size of(Size image) const {
    if (shortest > 0) {
      image = scaled(image, shortest, min(image.width, image.height));
      if (within.width == 0 || (image.width <= within.width && image.height <= within.height)) return image;
    }
    const bool is_wider = Index{image.width} * within.height > Index{image.height} * within.width;
    return is_wider ? scaled(image, within.width, image.width) : scaled(image, within.height, image.height);
  }

 private:
  ISOGRID_HD Size scaled(Size image, Index to, Index from) const {
    const auto side = [&](Index length) {
      const double ratio = detail::rounded_quotient(static_cast<double>(to), static_cast<double>(from));
      const int rounded =
          rounding == Rounding::yolo
              ? saturate_cast<int>(detail::unfused_product(static_cast<double>(length), ratio))
              : saturate_cast<int>((length * to + (rounding == Rounding::half_up ? from / 2 : 0)) / from);
      return max(rounded, 1);
    };
    return {.width = side(image.width), .height = side(image.height)};
  }
};

namespace detail {

struct TargetsByAspect {
  KeptAspect rule;
  /// Working one out takes long divisions, which a thread should not do if the host can.
  ResizeTarget shared{};
  bool is_shared = false;

  ISOGRID_HD ISOGRID_INLINE static Index input_item(Index item) { return item; }

  ISOGRID_HD ISOGRID_INLINE ResizeTarget of(Index, Index rows, Index cols) const {
    return is_shared
               ? shared
               : ResizeTarget{rule.of({.width = static_cast<int>(cols), .height = static_cast<int>(rows)})};
  }
};

struct ListedTargets : BoundPairs<ResizeTarget> {
  ISOGRID_HD ISOGRID_INLINE ResizeTarget of(Index item, Index, Index) const { return entries[item]; }
};

}  // namespace detail

}  // namespace isogrid
