#include "workloads/kernels/workload.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

namespace bench::kernels {
namespace {

/// From 1 to 63: a sum of 4,096 products stays below 2^24, and so is exact.
Array<float> small_numbers(std::size_t size, unsigned seed) {
  Array<std::uint8_t> bytes = random_bytes(size, seed);
  Array<float> numbers(size);
  std::ranges::transform(bytes.host(), numbers.data(),
                         [](int byte) { return static_cast<float>(1 + byte % 63); });
  return numbers;
}

std::vector<float> block_sums(std::span<const float> values) {
  std::vector<float> sums(values.size() / block_size);
  for (std::size_t i = 0; i < values.size(); ++i) sums[i / block_size] += values[i];
  return sums;
}

std::vector<double> times(std::span<const float> matrix, const std::vector<double>& vector) {
  std::vector<double> product(vector.size());
  for (std::size_t row = 0; row < vector.size(); ++row)
    product[row] = std::inner_product(vector.begin(), vector.end(), &matrix[row * vector.size()], 0.0);
  return product;
}

}  // namespace

Tree::Tree(int count) : size(count), values(small_numbers(count, 1)), sums(block_sums(values.host())) {}

Matmul::Matmul(int side) : n(side), a(small_numbers(n * n, 1)), b(small_numbers(n * n, 2)), c(n * n) {}

// A plain product of 4096 x 4096 would take minutes. Freivalds' test asks whether c v = a (b v), for a random
// v with no zeros; doubles hold both sides exactly, so one wrong element is enough to fail it.
Trial Matmul::computed_by(Device device, const std::function<void()>& run) {
  const auto check = [this, device, run] {
    c.spoil(device);
    run();
    c.fetch(device);
    Array<std::uint8_t> bytes = random_bytes(n, 3);
    const std::vector<double> v(bytes.data(), bytes.data() + n);
    if (times(c.host(), v) != times(a.host(), times(b.host(), v))) throw std::runtime_error("c is not a * b");
  };
  return {.run = run, .check = check};
}

Tree& tree() {
  static Tree data(1 << 22);
  return data;
}

Matmul& matmul(Device device) {
  if (device == Device::cuda) {
    static Matmul large(4096);
    return large;
  }
  static Matmul small(512);
  return small;
}

}  // namespace bench::kernels
