#pragma once

#include <cstdint>
#include <vector>

#include "stereo/settings.hpp"

// Both methods of the stereo example, straight from their definitions.
namespace examples::stereo::reference {

struct Pair {
  int rows, cols;
  std::vector<std::uint8_t> left, right;
};

std::vector<float> block_matching(const Pair& pair, const Settings& settings);
std::vector<float> semi_global(const Pair& pair, const Settings& settings);

}  // namespace examples::stereo::reference
