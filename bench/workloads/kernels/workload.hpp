#pragma once

#include <functional>

#include "harness/output.hpp"

/// Cooperative kernels: `saxpy_thread`, `tree_thread`, `tree_block`, `matmul_thread` and `matmul_block`.
/// The first has the data of `saxpy`. The other inputs are small whole numbers, so every order of summation
/// gives the same floats.
namespace bench::kernels {

constexpr int block_size = 256;
constexpr int tile = 16;

/// The sum of each block of values.
struct Tree {
  explicit Tree(int count);

  int size;
  Array<float> values;
  Output<float> sums;
};

/// c = a * b, all square.
struct Matmul {
  explicit Matmul(int side);

  int n;
  Array<float> a, b, c;

  Trial computed_by(Device device, const std::function<void()>& run);
};

Tree& tree();
Matmul& matmul(Device device);

}  // namespace bench::kernels
