#include "stereo/reference.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <functional>

namespace examples::stereo::reference {
namespace {

constexpr int disparities = 128;
using Costs = std::array<int, disparities>;
/// One for each pixel.
using Volume = std::vector<Costs>;

struct Picture {
  int rows, cols;
  const std::vector<std::uint8_t>& pixels;

  int at(int y, int x) const { return pixels.at(std::clamp(y, 0, rows - 1) * cols + x); }

  int gradient(int y, int x) const {
    if (y < 0 || y >= rows || x < 1 || x >= cols - 1) return 0;
    int sum = 0;
    for (const int dy : {-1, 0, 0, 1}) sum += at(y + dy, x + 1) - at(y + dy, x - 1);
    return std::clamp(sum, -31, 31);
  }

  std::uint64_t census(int y, int x) const {
    if (x < 3 || x >= cols - 3) return 0;
    std::uint64_t bits = 0;
    for (int dy = -3; dy <= 3; ++dy)
      for (int dx = -3; dx <= 3; ++dx) bits = 2 * bits + (at(y + dy, x + dx) < at(y, x) ? 1 : 0);
    return bits;
  }
};

Volume volume_of(int rows, int cols, const std::function<int(int y, int x, int d)>& cost) {
  Volume volume(static_cast<std::size_t>(rows) * cols);
  for (int i = 0; i < rows * cols; ++i)
    for (int d = 0; d < disparities; ++d) volume[i][d] = cost(i / cols, i % cols, d);
  return volume;
}

float winner(const Costs& cost, int x, int uniqueness_percent) {
  const int best = static_cast<int>(std::ranges::min_element(cost) - cost.begin());
  if (best > x) return no_match;
  for (int d = 0; d < disparities; ++d)
    if (std::abs(d - best) > 1 && cost[d] * 100 <= cost[best] * (100 + uniqueness_percent)) return no_match;
  if (best == 0 || best == disparities - 1) return static_cast<float>(best);
  const int slope = cost[best - 1] - cost[best + 1], bend = cost[best - 1] - 2 * cost[best] + cost[best + 1];
  return static_cast<float>(best) + static_cast<float>(slope) / static_cast<float>(2 * bend);
}

std::vector<float> winners(const Volume& volume, int cols, const Settings& settings) {
  std::vector<float> result;
  result.reserve(volume.size());
  for (const Costs& costs : volume)
    result.push_back(winner(costs, static_cast<int>(result.size()) % cols, settings.uniqueness_percent));
  return result;
}

Costs next_on_path(const Costs& before, Costs costs, const Settings& settings) {
  const int lowest = std::ranges::min(before);
  for (int d = 0; d < disparities; ++d) {
    int cheapest = std::min(before[d], lowest + settings.jump_penalty);
    if (d > 0) cheapest = std::min(cheapest, before[d - 1] + settings.step_penalty);
    if (d < disparities - 1) cheapest = std::min(cheapest, before[d + 1] + settings.step_penalty);
    costs[d] += cheapest - lowest;
  }
  return costs;
}

}  // namespace

std::vector<float> block_matching(const Pair& pair, const Settings& settings) {
  const Picture left{pair.rows, pair.cols, pair.left}, right{pair.rows, pair.cols, pair.right};
  const int wider = pair.cols + 8;
  const Volume differences = volume_of(pair.rows, wider, [&](int y, int x, int d) {
    return std::abs(left.gradient(y, x - 4) - right.gradient(y, x - 4 - d));
  });
  const Volume sums = volume_of(pair.rows, pair.cols, [&](int y, int x, int d) {
    int sum = 0;
    for (int row = std::max(y - 4, 0); row < std::min(y + 5, pair.rows); ++row)
      for (int col = x; col < x + 9; ++col) sum += differences[row * wider + col][d];
    return sum;
  });
  return winners(sums, pair.cols, settings);
}

std::vector<float> semi_global(const Pair& pair, const Settings& settings) {
  const int rows = pair.rows, cols = pair.cols;
  const Picture left{rows, cols, pair.left}, right{rows, cols, pair.right};
  const Volume costs = volume_of(rows, cols, [&](int y, int x, int d) {
    return std::popcount(left.census(y, x) ^ right.census(y, x - d));
  });

  Volume sums(costs.size());
  const auto add_path = [&](int first, int step, int length) {
    Costs path{};
    for (int i = first; length > 0; --length, i += step) {
      path = next_on_path(path, costs[i], settings);
      std::ranges::transform(sums[i], path, sums[i].begin(), std::plus{});
    }
  };
  for (int y = 0; y < rows; ++y) {
    add_path(y * cols, 1, cols);
    add_path(y * cols + cols - 1, -1, cols);
  }
  for (int x = 0; x < cols; ++x) {
    add_path(x, cols, rows);
    add_path((rows - 1) * cols + x, -cols, rows);
  }
  std::vector<float> result = winners(sums, cols, settings);
  for (int i = 0; i < rows * cols; ++i)
    if (i % cols < 3 || i % cols >= cols - 3) result[i] = no_match;
  return result;
}

}  // namespace examples::stereo::reference
