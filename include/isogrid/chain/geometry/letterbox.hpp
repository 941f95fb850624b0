#pragma once

#include "isogrid/chain/geometry/detections.hpp"
#include "isogrid/chain/geometry/pad.hpp"
#include "isogrid/chain/geometry/resize.hpp"

namespace isogrid {

enum class Placement { center = 0, top_left = 1, centre = center };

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

/// Throws ShapeError unless both the input and the size have pixels.
Shape shape_after_letterbox(const Shape& input, Size size);

template <class Fill>
class Letterbox : public Interpolating<Fill> {
 public:
  Letterbox(Size size, Fill fill, Placement placement) : size_{size}, fill_{fill}, placement_{placement} {}

  Shape shape(const Shape& input) {
    Shape output = shape_after_letterbox(input, size_);
    fit_is_shared_ = input.uniform() && !input.empty();
    if (fit_is_shared_) shared_fit_ = fit_of(input.rows(), input.cols());
    return output;
  }

  template <class Plan>
  ISOGRID_HD ISOGRID_INLINE auto image(const Plan& before, Index item) const {
    const auto input = before.image(item);
    const Fit fit = fit_is_shared_ ? shared_fit_ : fit_of(input.rows(), input.cols());
    return padded(resized(input, fit.target), fit.x, fit.y, size_.width, size_.height, fill_);
  }

 private:
  /// Working one out takes three long divisions, which a thread should not do if the host can.
  struct Fit {
    ResizeTarget target{Size{}};
    int x = 0, y = 0;
  };

  ISOGRID_HD Fit fit_of(Index rows, Index cols) const {
    const Rect picture = LetterboxMap{{.width = cols, .height = rows}, size_, placement_}.picture();
    return {ResizeTarget{{.width = picture.width, .height = picture.height}}, picture.x, picture.y};
  }

  Size size_;
  Fill fill_;
  Placement placement_;
  bool fit_is_shared_ = false;
  Fit shared_fit_;
};

}  // namespace detail

/// A bilinear resize that keeps the aspect, to floats, with `fill` in the rest of the output.
template <detail::Pixel Fill = int>
detail::Letterbox<Fill> letterbox(Size size, Fill fill = 0, Placement placement = Placement::center) {
  return {size, fill, placement};
}

}  // namespace isogrid
