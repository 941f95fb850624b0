#pragma once

#include <isogrid/steps/draws.hpp>
#include <vector>

#include "harness/output.hpp"
#include "workloads/photos.hpp"

/// `augment`: 64 photos on the CPU and 256 on the GPU, each with its own parameters. A bilinear resized crop,
/// a flip, a rotation onto black, torchvision's four adjustments, a Gaussian blur and an erased box,
/// normalized to planes.
namespace bench::augment {

constexpr int side = 224, blur_side = 5;

struct Sample {
  Photo photo;
  isogrid::Rect crop;
  bool flips;
  isogrid::Affine rotation;
  isogrid::ColorJitter jitter;
  float sigma;
  isogrid::Rect erased;
};

const std::vector<Sample>& samples(Device device);
Array<std::uint8_t>& pixels(Device device);
Output<float>& tensor(Device device);
Trial trial_of(Device device, const std::function<void()>& run);

}  // namespace bench::augment
