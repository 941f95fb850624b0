#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/memory.hpp"

/// The calls that people try first, one step each, from pixels to pixels of the same type.
namespace bench::everyday {

enum class Call {
  shrink_linear,
  shrink_cubic,
  resize_linear,
  resize_area,
  resize_cubic,
  gaussian5,
  gaussian15,
  box7,
  box15,
  box31,
  median3,
  dilate7,
  dilate31,
  pyr_down,
  affine,
  perspective,
  remap,
  turn,
  flip,
  gray,
  lookup,
  from_nv12,
  to_nv12,
  mean_variance,
};

/// The frames that the calls work on.
struct Variant {
  /// The standard one is RGB bytes of 1920 x 1080, of which `dilate` takes one channel.
  static Variant standard() { return {}; }

  int channel_bytes = 1;  ///< Of std::uint8_t, std::uint16_t or float.
  int channels = 3;
  int width = 1920, height = 1080;
  std::string suffix;  ///< Follows the call in the name of a workload.
};

/// Each program has its own list.
std::vector<Variant> variants();

/// A batch of dense images.
struct Images {
  int frames, height, width, channels, channel_bytes;

  std::size_t pitch() const { return static_cast<std::size_t>(width) * channels * channel_bytes; }
  std::size_t bytes() const { return pitch() * height * frames; }
};

/// One call on one variant, on one device.
struct Job {
  Job(Call which, const Variant& variant, Device where);

  Call call;
  Device device;
  /// An NV12 frame has one channel, and its rows of chroma follow those of luma. The statistics are a row of
  /// means and variances, as doubles.
  Images from, to;

  Memory& input() const;
  Memory& output() const;
  /// Of `remap`: an x and a y for each pixel.
  Array<float>& positions() const;
  /// Of `affine` and `perspective`, from the output to the input.
  std::array<float, 9> matrix() const;

  /// The trial of a `run` that must come to within `levels` of 255 of the reference.
  Trial checked(double levels, const std::function<void()>& run) const;
  /// The same for OpenCV, which shrinks by areas and writes I420 from one pixel in four.
  Trial checked_as_opencv(double levels, const std::function<void()>& run) const;
};

constexpr float sigma5 = 1.1f, sigma15 = 2.6f;

const std::vector<std::uint8_t>& table();

/// Adds the case of that contender for each call that the variant has.
void add_cases(const Variant& variant, Device device, const std::string& contender,
               const std::function<Trial(const Job&)>& prepare);

}  // namespace bench::everyday
