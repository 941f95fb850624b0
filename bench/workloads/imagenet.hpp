#pragma once

/// The normalisation that networks trained on ImageNet expect, for RGB values from 0 to 255.
namespace bench::imagenet {

constexpr float mean[3] = {123.7f, 116.3f, 103.5f};
constexpr float stddev[3] = {58.4f, 57.1f, 57.4f};

inline float normalized(double value, int channel) {
  return static_cast<float>((value - mean[channel]) / stddev[channel]);
}

/// A tolerance on normalised values, given in grey levels of the input.
constexpr double levels(double count) { return count / stddev[1]; }

}  // namespace bench::imagenet
