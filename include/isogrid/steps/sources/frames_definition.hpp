#pragma once

#include "isogrid/chain/item_list_definition.hpp"
#include "isogrid/steps/geometry/crop_definition.hpp"
#include "isogrid/steps/sources/read_definition.hpp"

// A frame describes one image in memory: a View of rank 2, or a DecodedFrame.
namespace isogrid::detail {

/// The base of the frames like Nv12. Each has `image()` and `each_plane(visit)` in private, for FrameAccess.
struct DecodedFrame {};

struct FrameAccess {
  template <class F>
  ISOGRID_HD ISOGRID_INLINE static auto image(const F& frame) {
    return frame.image();
  }

  template <class F, class Visit>
  static void each_plane(const F& frame, const Visit& visit) {
    frame.each_plane(visit);
  }
};

template <std::derived_from<DecodedFrame> F>
ISOGRID_HD ISOGRID_INLINE auto image_of(const F& frame) {
  return FrameAccess::image(frame);
}

template <class T>
ISOGRID_HD ISOGRID_INLINE auto image_of(const View<T, 2>& frame) {
  return Reading<std::remove_const_t<T>, 2>{frame}.image(0);
}

template <class F>
concept Frame = requires(const F& frame) { image_of(frame); };

template <Frame F>
using ImageOfFrame = decltype(image_of(F{}));

template <Frame F>
struct ReadingFrame {
  F only;

  ISOGRID_HD ISOGRID_INLINE auto image(Index) const { return image_of(only); }
};

template <Frame F>
struct ReadingFrameList {
  BoundList<F> frames;

  ISOGRID_HD ISOGRID_INLINE auto image(Index item) const { return image_of(frames[item]); }
};

template <Frame F>
struct ReadingFrameTable {
  View<const F, 1> table;

  ISOGRID_HD ISOGRID_INLINE auto image(Index item) const { return image_of(table(item)); }
};

/// Turns an empty frame of a table, which no one is there to refuse, into one pixel of 0.
struct Framing {
  template <class Before>
  ISOGRID_HD ISOGRID_INLINE static auto image(const Before& before, Index item) {
    const auto whole = before.image(item);
    return cropped(
        whole, {.width = saturate_cast<int>(whole.cols()), .height = saturate_cast<int>(whole.rows())}, 0);
  }
};

}  // namespace isogrid::detail
