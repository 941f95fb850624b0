#include "detector/stand_ins.hpp"

#include <cmath>
#include <isogrid/memory/copy.hpp>
#include <isogrid/patterns/transform.hpp>
#include <isogrid/steps/sinks/nv12.hpp>
#include <isogrid/steps/sources/read.hpp>

namespace examples::detector {
namespace {

constexpr ig::Size cameras[] = {{1920, 1080}, {1280, 720}, {640, 480},   {1080, 1920},
                                {1024, 1024}, {853, 481},  {2560, 1080}, {352, 288}};

struct Thing {
  float left, top, right, bottom;  ///< As fractions of the picture.
  float first_score, score_step;   ///< From frame to frame.
};

constexpr Thing things[] = {{0.28f, 0.04f, 0.69f, 0.78f, 0.95f, -0.02f},
                            {0.53f, 0.55f, 0.69f, 0.83f, 0.80f, -0.08f},
                            {0.66f, 0.20f, 0.90f, 0.50f, 0.10f, 0.01f}};

/// The largest part of the picture that has the camera's aspect.
ig::Rect field_of(ig::Size camera, const Image& picture) {
  return ig::LetterboxMap{camera, {.width = picture.width, .height = picture.height}}.picture();
}

template <class T, int Rank>
ig::Buffer<T, Rank> upload(const ig::Executor& exec, ig::View<T, Rank> view) {
  ig::Buffer<T, Rank> buffer{exec, view.extents()};
  ig::copy(exec, view, buffer.view());
  exec.sync();
  return buffer;
}

}  // namespace

std::vector<DecodedFrame> decode_frames(const ig::Executor& exec, const Image& picture) {
  const ig::Cpu host;
  const ig::View<const ig::Vec<std::uint8_t, 3>, 2> rgb{picture.bytes.data(),
                                                        {picture.height, picture.width}};
  std::vector<DecodedFrame> frames;
  for (const ig::Size size : cameras) {
    DecodedFrame frame{
        size, {host, {size.height, size.width}}, {host, {(size.height + 1) / 2, (size.width + 1) / 2}}};
    ig::transform(host, ig::read(rgb) | ig::crop(field_of(size, picture)) | ig::resize(size),
                  ig::write_nv12(frame.luma.view(), frame.chroma.view()));
    frames.push_back({size, upload(exec, frame.luma.view()), upload(exec, frame.chroma.view())});
  }
  return frames;
}

Candidates given_candidates(const ig::Executor& exec, const Image& picture) {
  std::vector<ig::Detection> boxes;
  std::vector<float> scores;
  for (int frame = 0; frame < std::ssize(cameras); ++frame) {
    const ig::Rect from = field_of(cameras[frame], picture),
                   to = ig::LetterboxMap{cameras[frame], network_size}.picture();
    const auto x = [&](double part) {
      return static_cast<float>(to.x + (part * picture.width - from.x) * to.width / from.width);
    };
    const auto y = [&](double part) {
      return static_cast<float>(to.y + (part * picture.height - from.y) * to.height / from.height);
    };
    for (const Thing& thing : things)
      for (const float miss : {0.01f, 0.0f, -0.02f}) {
        boxes.push_back(
            {x(thing.left + miss), y(thing.top - miss), x(thing.right + miss), y(thing.bottom), frame});
        scores.push_back(thing.first_score + thing.score_step * static_cast<float>(frame) - std::abs(miss));
      }
  }
  return {upload(exec, ig::View{boxes.data(), {boxes.size()}}),
          upload(exec, ig::View{scores.data(), {scores.size()}})};
}

}  // namespace examples::detector
