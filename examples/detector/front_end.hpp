#pragma once

#include <isogrid/isogrid.hpp>
#include <vector>

#include "common/tensor.hpp"
#include "detector/stand_ins.hpp"

namespace examples::detector {

/// Takes the candidate of that index from the network's input back to its frame.
struct InItsFrame {
  ig::View<const ig::Detection, 1> candidates;
  ig::View<const ig::Size, 1> frame_sizes;
  ig::Size network = network_size;

  ISOGRID_HD ig::Detection operator()(int index) const {
    const ig::Detection box = candidates(index);
    return ig::LetterboxMap{frame_sizes(box.frame), network}.to_frame(box);
  }
};

/// What suppression has left in a slot. An empty slot, or one whose score is too low, has no frame.
struct Survivor {
  ig::View<const ig::Detection, 1> boxes;
  ig::View<const float, 1> scores;
  ig::View<const int, 1> indexes, count;
  float threshold;

  ISOGRID_HD ig::Detection operator()(ig::Index slot) const {
    return slot < count(0) && scores(indexes(slot)) > threshold ? boxes(indexes(slot))
                                                                : ig::Detection{.frame = -1};
  }
};

struct HasFrame {
  ISOGRID_HD bool operator()(const ig::Detection& box) const { return box.frame >= 0; }
};

/// Everything between the decoders and a detector, and between that and a classifier. The host waits for none
/// of it.
template <class Exec>
class FrontEnd {
 public:
  /// The classifier's batch. Boxes beyond it are dropped, and the slots left over are grey.
  static constexpr int slots = 16;
  static constexpr int grey = 114;
  /// Of the detector's candidates, so many go into the suppression.
  static constexpr int shortlist = 48;
  static constexpr double most_overlap = 0.5;

  FrontEnd(const Exec& exec, const std::vector<DecodedFrame>& decoded)
      : letterboxed{exec, {decoded.size(), 3, network_size.height, network_size.width}},
        kept_count{exec, {1}},
        crops{exec, {slots, 3, imagenet::side, imagenet::side}},
        exec_{exec},
        sizes_{exec, {decoded.size()}} {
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
    ig::top_k(exec_, found.scores.view(), scores_.view(), places_.view());
    ig::transform(exec_, ig::read(places_.view()) | InItsFrame{found.boxes.view(), sizes_.view()},
                  ig::write(boxes_.view()));
    ig::nms(exec_, boxes_.view(), scores_.view(), most_overlap, survivors_.view(), survivor_count_.view());
    const Survivor survivor{boxes_.view(), scores_.view(), survivors_.view(), survivor_count_.view(),
                            threshold};
    ig::compact(exec_, ig::generate(slots, survivor), HasFrame{}, kept_.view(), kept_count.view());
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
  ig::Buffer<float, 1> scores_{exec_, {shortlist}};
  ig::Buffer<int, 1> places_{exec_, {shortlist}}, survivors_{exec_, {slots}}, survivor_count_{exec_, {1}};
  ig::Buffer<ig::Detection, 1> boxes_{exec_, {shortlist}}, kept_{exec_, {slots}};
};

}  // namespace examples::detector
