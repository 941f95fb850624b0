// The histogram of a picture's grey levels, with one thread-style kernel on every executor.

#include <algorithm>
#include <array>
#include <cstdint>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <isogrid/isogrid.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/image.hpp"
#include "common/program.hpp"

namespace examples {
namespace {

namespace ig = isogrid;

constexpr int levels = 256;
using Counts = std::array<int, levels>;

/// Each block counts its rows in shared memory, where atomics are cheap, and then adds its counts to the
/// total.
struct Histogram {
  struct Shared {
    int counts[levels];
  };
  ig::View<const std::uint8_t, 2> image;
  ig::View<int, 1> total;

  ISOGRID_HD void operator()(ig::Thread& t, Shared& s) const {
    const int x = t.thread_idx().x;
    s.counts[x] = 0;
    t.block().sync();
    for (int row = t.block_idx().x; row < image.extent(0); row += t.grid_dim().x)
      for (int col = x; col < image.extent(1); col += levels) ig::atomic_add(s.counts[image(row, col)], 1);
    t.block().sync();
    if (s.counts[x] > 0) ig::atomic_add(total(x), s.counts[x]);
  }
};

/// Fills `counts`, and returns the milliseconds that the kernel took.
template <class Exec>
double count_levels(const Exec& exec, const Image& image, Counts& counts) {
  ig::Buffer<std::uint8_t, 2> pixels{exec, {image.height, image.width}};
  ig::Buffer<int, 1> total{exec, {levels}};
  ig::copy(exec, ig::View{image.bytes.data(), pixels.extents()}, pixels.view());

  const ig::Grid grid{.blocks = {std::clamp(image.height / 8, 1, 1024)}, .threads = {levels}};
  const double milliseconds = milliseconds_of(exec, [&] {
    ig::fill(exec, total.view(), 0);
    ig::launch(exec, grid, Histogram{pixels.view(), total.view()});
  });

  ig::copy(exec, total.view(), ig::View{counts.data(), total.extents()});
  exec.sync();
  return milliseconds;
}

void draw(const Counts& counts) {
  constexpr int bars = 16, levels_per_bar = levels / bars, longest_bar = 50;
  std::array<std::int64_t, bars> sums{};
  for (int level = 0; level < levels; ++level) sums[level / levels_per_bar] += counts[level];
  const std::int64_t highest = std::ranges::max(sums);
  for (int bar = 0; bar < bars; ++bar)
    std::cout << std::setw(3) << bar * levels_per_bar << std::setw(11) << sums[bar] << ' '
              << std::string(sums[bar] * longest_bar / highest, '#') << '\n';
}

void run(const std::filesystem::path& path) {
  const Image image = read_image(path, 1);
  Counts expected{};
  for (const std::uint8_t level : image.bytes) ++expected[level];

  for_each_executor([&](std::string_view name, const auto& exec) {
    Counts counts{};
    const double milliseconds = count_levels(exec, image, counts);
    if (counts != expected) throw std::runtime_error(std::string(name) + " disagrees with a plain loop");
    std::cout << std::left << std::setw(10) << name << std::right << std::fixed << std::setprecision(3)
              << milliseconds << " ms, same counts as a plain loop\n";
  });
  draw(expected);
}

}  // namespace
}  // namespace examples

int main(int argc, char** argv) {
  return examples::exit_status_of("isogrid-histogram", [&] {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-'))
      throw std::runtime_error("give one PNG or JPEG, or nothing for a cup of coffee");
    examples::run(argc == 2 ? argv[1] : DEFAULT_IMAGE);
  });
}
