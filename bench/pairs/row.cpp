// The pairs whose first step is of kind FIRST_KIND. It is compiled once for each kind.
#include <cmath>

#include "pairs/pairs.hpp"

#ifndef FIRST_KIND
#define FIRST_KIND 0  // NOLINT(modernize-macro-to-enum)
#endif

namespace bench::pairs {
namespace {

namespace ig = isogrid;
using Bgr = ig::Vec<std::uint8_t, 3>;

struct Tint {
  template <class T>
  ISOGRID_HD ig::Vec<float, 3> operator()(const ig::Vec<T, 3>& pixel) const {
    return {ig::sqrt(ig::abs(static_cast<float>(pixel[0]))), pixel[1] * 0.5f, pixel[2] * 0.25f};
  }
};

struct Cross {
  template <class W>
  ISOGRID_HD typename W::Value operator()(const W& window) const {
    return {window(-2, 0)[0], ig::max(window(0, -2)[1], window(0, 2)[1]), window(2, 0)[2]};
  }
};

constexpr const char* names[] = {
    "point",       "crop",    "pad",       "flip",     "turn",    "linear",    "nearest",
    "antialiased", "cubic",   "letterbox", "warp",     "remap",   "gaussian7", "sobel",
    "dilate",      "median",  "stencil",   "select",   "reorder", "pillow",    "nearest_warp",
    "cubic_warp",  "median5", "hue",       "contrast", "clahe",   "noise",     "skipped"};
constexpr int kinds = std::size(names);

/// What steps borrow.
struct Borrowed {
  ig::Buffer<ig::Vec<float, 2>, 2> map;
  ig::Buffer<Bgr, 2> other;
  std::vector<bool> flags;

  Borrowed(const ig::Executor& exec, ig::Extents<3> batch)
      : map{exec, {batch[1], batch[2]}}, other{exec, map.extents()}, flags(batch[0]) {
    const auto rows = static_cast<int>(batch[1]), cols = static_cast<int>(batch[2]);
    for (std::size_t item = 0; item < flags.size(); item += 2) flags[item] = true;
    std::vector<ig::Vec<float, 2>> positions;
    for (int row = 0; row < rows; ++row)
      for (int col = 0; col < cols; ++col)
        positions.push_back(ig::saturate_cast<float>(
            ig::Vec{col + 9 * std::sin(row / 80.0), row + 9 * std::sin(col / 80.0)}));
    ig::copy(exec, ig::View{positions.data(), {rows, cols}}, map.view());
    ig::fill(exec, other.view(), Bgr{1, 2, 3});
    exec.sync();
  }
};

template <int Kind>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table
auto step_for(const Borrowed& borrowed) {
  const auto rows = static_cast<int>(borrowed.map.extents()[0]),
             cols = static_cast<int>(borrowed.map.extents()[1]);
  [[maybe_unused]] const auto percent = [&](int part) {
    return ig::Size{.width = cols * part / 100, .height = rows * part / 100};
  };
  [[maybe_unused]] const ig::Affine turn{{{0.978f, -0.208f, 0.1f * static_cast<float>(rows)},
                                          {0.208f, 0.978f, -0.1f * static_cast<float>(cols)}}};
  if constexpr (Kind == 0) return Tint{};
  if constexpr (Kind == 1) return ig::crop({.x = 9, .y = 7, .width = cols * 9 / 10, .height = rows * 9 / 10});
  if constexpr (Kind == 2)
    return ig::pad({.left = 20, .top = 20, .right = 20, .bottom = 20}, ig::Border::reflect);
  if constexpr (Kind == 3) return ig::flip_left_right;
  if constexpr (Kind == 4) return ig::quarter_turns(1);
  if constexpr (Kind == 5) return ig::resize(percent(70));
  if constexpr (Kind == 6) return ig::resize(percent(130), ig::nearest);
  if constexpr (Kind == 7) return ig::resize(percent(40), ig::linear_antialiased);
  if constexpr (Kind == 8) return ig::resize(percent(120), ig::cubic);
  if constexpr (Kind == 9) return ig::letterbox({.width = cols, .height = cols}, 114);
  if constexpr (Kind == 10) return ig::warp(turn, percent(100));
  if constexpr (Kind == 11) return ig::remap(borrowed.map.view());
  if constexpr (Kind == 12) return ig::gaussian<7>(1.4f);
  if constexpr (Kind == 13) return ig::sobel_magnitude;
  if constexpr (Kind == 14) return ig::dilate<5>;
  if constexpr (Kind == 15) return ig::median3x3;
  if constexpr (Kind == 16) return ig::stencil<5, 5>(Cross{});
  if constexpr (Kind == 17) return ig::select(borrowed.other.view(), 0);
  if constexpr (Kind == 18) return ig::reorder<1, 2, 0>;
  if constexpr (Kind == 19) return ig::cast<std::uint8_t> | ig::resize(percent(60), ig::pillow_bilinear);
  if constexpr (Kind == 20) return ig::warp(turn, percent(100), 0, ig::nearest);
  if constexpr (Kind == 21) return ig::warp(turn, percent(100), 0, ig::cubic);
  if constexpr (Kind == 22) return ig::median5x5;
  if constexpr (Kind == 23)
    return ig::adjust_hue(0.1f) | ig::erase({.x = 90, .y = 70, .width = 200, .height = 100});
  if constexpr (Kind == 24) return ig::adjust_contrast(1.2f, 255);
  if constexpr (Kind == 25) return ig::cast<std::uint8_t> | ig::clahe;
  if constexpr (Kind == 26) return ig::add_noise(3, 1);
  if constexpr (Kind == 27) return ig::only_for(borrowed.flags, ig::gaussian<7>(ig::WindowSide{5}, 1.4f));
}

template <int Second, class Exec, class Chain, class Between>
void run_pair(const Exec& exec, const Chain& first, const Between& between, const Borrowed& borrowed) {
  const auto second = step_for<Second>(borrowed);
  const ig::Extents<3> extents = ig::extents_of<3>(first | second);
  ig::Buffer<std::uint8_t, 1> bytes{exec, {extents.count() * 3}};
  const auto sink = ig::write(ig::View<Bgr, 3>{bytes.view().data(), extents, exec.space()});
  compare(
      exec, std::string{names[FIRST_KIND]} + " | " + names[Second],
      [&] { ig::transform(exec, first | second, sink); },
      [&] {
        ig::transform(exec, first, ig::write(between));
        ig::transform(exec, ig::read(between) | second, sink);
      },
      bytes.view());
}

struct Noise {
  ISOGRID_HD Bgr operator()(ig::Index item, ig::Index row, ig::Index col) const {
    const auto hash = static_cast<std::uint32_t>((item * 7919 + row) * 104729 + col) * 0x9e3779b9U;
    return {static_cast<std::uint8_t>(hash >> 8), static_cast<std::uint8_t>(hash >> 16),
            static_cast<std::uint8_t>(hash >> 24)};
  }
};

template <class Exec>
void run_row_on(const Setup& setup, const Exec& exec) {
  ig::Buffer<Bgr, 3> frames{exec, setup.frames};
  ig::transform(exec, ig::generate(setup.frames, Noise{}), ig::write(frames.view()));
  const Borrowed for_first{exec, setup.frames};
  const auto first = ig::read(frames.view()) | step_for<FIRST_KIND>(for_first);
  ig::Buffer<typename decltype(first)::Value, 3> between{exec, ig::extents_of<3>(first)};
  const Borrowed for_second{exec, between.extents()};
  [&]<int... Second>(std::integer_sequence<int, Second...>) {
    (run_pair<Second>(exec, first, between.view(), for_second), ...);
  }(std::make_integer_sequence<int, kinds>{});
}

void run_row(const Setup& setup) {
#ifdef __CUDACC__
  if (setup.on_gpu) return run_row_on(setup, ig::Cuda{});
#endif
  if (setup.on_gpu) throw std::invalid_argument{"this build has no CUDA"};
  run_row_on(setup, ig::Cpu{});
}

const bool added = (rows().push_back(run_row), true);

}  // namespace
}  // namespace bench::pairs
