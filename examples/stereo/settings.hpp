#pragma once

namespace examples::stereo {

/// The disparity of a pixel whose best match is not unique or lies outside the right picture, or that has no
/// census.
constexpr float no_match = -1;

struct Settings {
  /// More than one pixel away from the winner, every cost must exceed the winner's by more than this.
  int uniqueness_percent = 10;
  /// What semi-global matching charges where the disparity changes by one, and by more.
  int step_penalty = 16;
  int jump_penalty = 96;
};

/// The limits that keep all sums within their bits.
constexpr int max_uniqueness_percent = 100;
constexpr int max_penalty = 255;

}  // namespace examples::stereo
