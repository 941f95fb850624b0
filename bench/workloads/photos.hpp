#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "harness/memory.hpp"

// RGB photos that lie one after another in an array. They are smooth, so that filters which differ agree to a
// few levels.
namespace bench {

struct Photo {
  int width, height;
  std::size_t offset;

  std::size_t end() const { return offset + std::size_t{3} * width * height; }
};

/// Whole numbers are the edges of pixels.
inline double level_of_photo(double x, double y, int channel) {
  return 128 + 60 * (std::sin(x / 23 + channel) + std::sin(y / 19 - channel));
}

/// Near 500 x 375, and every fourth upright.
inline std::vector<Photo> mixed_photos(int count) {
  std::vector<Photo> all;
  std::mt19937 random{1};  // NOLINT(bugprone-random-generator-seed): every run has the same photos
  for (int i = 0; i < count; ++i) {
    Photo photo{450 + static_cast<int>(random() % 100), 330 + static_cast<int>(random() % 90),
                i > 0 ? all.back().end() : 0};
    if (i % 4 == 3) std::swap(photo.width, photo.height);
    all.push_back(photo);
  }
  return all;
}

inline Array<std::uint8_t> pixels_of(const std::vector<Photo>& photos) {
  Array<std::uint8_t> bytes{photos.back().end()};
  for (std::uint8_t* next = bytes.data(); const Photo& photo : photos)
    for (int y = 0; y < photo.height; ++y)
      for (int x = 0; x < photo.width; ++x)
        for (int c = 0; c < 3; ++c)
          *next++ = static_cast<std::uint8_t>(std::lround(level_of_photo(x + 0.5, y + 0.5, c)));
  return bytes;
}

}  // namespace bench
