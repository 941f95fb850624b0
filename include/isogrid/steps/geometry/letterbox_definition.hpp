#pragma once

#include "isogrid/steps/geometry/detections_definition.hpp"
#include "isogrid/steps/geometry/pad_definition.hpp"
#include "isogrid/steps/geometry/resize_definition.hpp"

namespace isogrid {

/// Where `letterbox` puts a frame of some size, and the way back. It can be made and used in a kernel.
class LetterboxMap {
 public:
  /// All four sides must be positive.
  ISOGRID_HD LetterboxMap(Size frame, Size output, Placement placement = Placement::center)
      : frame_{frame}, picture_{.width = output.width, .height = output.height} {
    const Index wide = Index{frame.width} * output.height, high = Index{frame.height} * output.width;
    if (wide > high) picture_.height = max((high + frame.width / 2) / frame.width, Index{1});
    if (wide < high) picture_.width = max((wide + frame.height / 2) / frame.height, Index{1});
    if (placement == Placement::center) {
      picture_.x = (output.width - picture_.width) / 2;
      picture_.y = (output.height - picture_.height) / 2;
    }
  }

  /// The part of the output that the frame fills.
  ISOGRID_HD Rect picture() const { return picture_; }

  /// A box of the output, in the frame's coordinates and clipped to it.
  ISOGRID_HD Detection to_frame(const Detection& box) const {
    const auto back = [](float position, int start, int length, int frame_length) {
      const auto whole = static_cast<float>(frame_length);
      const float from_start = detail::unfused_difference(position, static_cast<float>(start));
      return clamp(
          detail::unfused_product(from_start, detail::rounded_quotient(whole, static_cast<float>(length))), 0,
          whole);
    };
    return {back(box.left, picture_.x, picture_.width, frame_.width),
            back(box.top, picture_.y, picture_.height, frame_.height),
            back(box.right, picture_.x, picture_.width, frame_.width),
            back(box.bottom, picture_.y, picture_.height, frame_.height), box.frame};
  }

 private:
  Size frame_;
  Rect picture_;
};

namespace detail {

/// Where `letterbox` puts the frames of a batch.
class LetterboxFit {
 public:
  /// Working one out takes three long divisions, which a thread should not do if the host can.
  struct Fit {
    ResizeTarget target;
    int x = 0, y = 0;
  };

  LetterboxFit(Size size, Placement placement) : size_{size}, placement_{placement} {}

  /// Says that all frames have that size.
  void share(Index rows, Index cols) {
    shared_ = computed(rows, cols);
    is_shared_ = true;
  }

  ISOGRID_HD ISOGRID_INLINE Size size() const { return size_; }
  Placement placement() const { return placement_; }

  ISOGRID_HD ISOGRID_INLINE Fit of(Index rows, Index cols) const {
    return is_shared_ ? shared_ : computed(rows, cols);
  }

 private:
  ISOGRID_HD Fit computed(Index rows, Index cols) const {
    const Rect picture = LetterboxMap{{.width = cols, .height = rows}, size_, placement_}.picture();
    return {ResizeTarget{{.width = picture.width, .height = picture.height}}, picture.x, picture.y};
  }

  Size size_;
  Placement placement_;
  bool is_shared_ = false;
  Fit shared_;
};

template <class Fill>
struct Letterboxing {
  LetterboxFit fit;
  Fill fill;

  template <class Before>
  ISOGRID_HD ISOGRID_INLINE auto image(const Before& before, Index item) const {
    const auto input = before.image(item);
    const LetterboxFit::Fit own = fit.of(input.rows(), input.cols());
    return padded(resized(input, own.target), own.x, own.y, fit.size().width, fit.size().height, fill);
  }
};

}  // namespace detail

}  // namespace isogrid
