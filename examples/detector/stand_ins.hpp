#pragma once

#include <cstdint>
#include <isogrid/memory/buffer.hpp>
#include <isogrid/steps/geometry/letterbox.hpp>
#include <vector>

#include "common/image.hpp"

// What stands on either side of the front end in a real program: the decoders, and the detector's network.
namespace examples::detector {

namespace ig = isogrid;

constexpr ig::Size network_size{.width = 640, .height = 640};

struct DecodedFrame {
  ig::Size size;
  ig::Buffer<std::uint8_t, 2> luma;
  ig::Buffer<ig::Vec<std::uint8_t, 2>, 2> chroma;
};

/// Eight NV12 frames in the executor's memory: the middle of the picture, as cameras of eight sizes see it.
std::vector<DecodedFrame> decode_frames(const ig::Executor& exec, const Image& picture);

/// Boxes in the coordinates of the network's input, each with a score from 0 to 1.
struct Candidates {
  ig::Buffer<ig::Detection, 1> boxes;
  ig::Buffer<float, 1> scores;
};

/// For each frame, three near each of the default picture's cup, its spoon, and some bare table.
Candidates given_candidates(const ig::Executor& exec, const Image& picture);

}  // namespace examples::detector
