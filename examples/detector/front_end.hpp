#pragma once

#include <isogrid/isogrid.hpp>
#include <vector>

#include "common/tensor.hpp"
#include "detector/stand_ins.hpp"

namespace examples::detector {

/// Takes a box of the network's input back to its frame.
struct ToFrame {
  ig::View<const ig::Size, 1> frame_sizes;
  ig::Size network = network_size;

  ISOGRID_HD ig::Detection operator()(const ig::Detection& box) const {
    return ig::LetterboxMap{frame_sizes(box.frame), network}.to_frame(box);
  }
};

/// Everything between the decoders and a detector, and between that and a classifier. Its two calls launch
/// three kernels, and the host waits for none of them.
template <class Exec>
class FrontEnd {
 public:
  /// The classifier's batch. Boxes beyond it are dropped, and the slots left over are grey.
  static constexpr int slots = 16;
  static constexpr int grey = 114;

  FrontEnd(const Exec& exec, const std::vector<DecodedFrame>& decoded)
      : letterboxed{exec, {decoded.size(), 3, network_size.height, network_size.width}},
        kept_count{exec, {1}},
        crops{exec, {slots, 3, imagenet::side, imagenet::side}},
        exec_{exec},
        sizes_{exec, {decoded.size()}},
        kept_{exec, {slots}} {
    for (const DecodedFrame& frame : decoded) {
      ig::fill(exec, sizes_.view().slice(0, std::ssize(frames_), 1), frame.size);
      frames_.emplace_back(frame.luma.view(), frame.chroma.view());
    }
  }

  void make_detector_input() {
    ig::transform(exec_, ig::read(frames_) | ig::letterbox(network_size, grey) | ig::normalize(0, 255),
                  ig::planar(letterboxed.view()));
  }

  void make_classifier_input(const Candidates& found, float threshold) {
    const auto confident = ig::read(found.scores.view()) | ig::threshold(threshold);
    ig::compact(exec_, ig::read(found.boxes.view()) | ToFrame{sizes_.view()} | ig::where(confident),
                kept_.view(), kept_count.view(), ig::Overflow::keep_first);
    const auto chain = ig::read(frames_) | ig::crop(kept_.view(), kept_count.view(), grey) |
                       ig::resize({.width = imagenet::side, .height = imagenet::side}) |
                       ig::normalize(imagenet::mean, imagenet::stddev);
    ig::transform(exec_, chain, ig::planar(crops.view()));
  }

  ig::Buffer<float, 4> letterboxed;
  ig::Buffer<int, 1> kept_count;
  ig::Buffer<float, 4> crops;

 private:
  Exec exec_;
  std::vector<ig::Nv12> frames_;
  ig::Buffer<ig::Size, 1> sizes_;
  ig::Buffer<ig::Detection, 1> kept_;
};

}  // namespace examples::detector
