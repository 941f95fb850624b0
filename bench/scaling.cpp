// Runs four chains at their workloads' sizes and at ten times those. Prints the time for each output pixel,
// and how much more memory the larger launch took.

#include <sys/resource.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "common/program.hpp"

namespace {

namespace ig = isogrid;
using ig::Index;

constexpr Index factor = 10;

struct Noise {
  ISOGRID_HD std::uint8_t operator()(Index row, Index col) const {
    const auto mixed = static_cast<std::uint32_t>(row * 40503 + col) * 2654435761U;
    return static_cast<std::uint8_t>((mixed ^ mixed >> 15) * 2246822519U >> 24);
  }
};

template <class Exec>
ig::Buffer<std::uint8_t, 2> noise(const Exec& exec, Index rows, Index cols) {
  ig::Buffer<std::uint8_t, 2> bytes{exec, {rows, cols}};
  ig::transform(exec, ig::generate(ig::Extents{rows, cols}, Noise{}), ig::write(bytes.view()));
  return bytes;
}

/// The host's peak, and what is in use on the GPU.
Index kib_taken([[maybe_unused]] const ig::Executor& exec) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::size_t free = 0, total = 0;
#ifdef __CUDACC__
  if (exec.name() == "cuda") cudaMemGetInfo(&free, &total);
#endif
  return usage.ru_maxrss + static_cast<Index>(total - free) / 1024;
}

/// `launch(times)` runs that many times the workload. All its buffers have been written before.
template <class Launch>
void report(const ig::Executor& exec, const char* name, Index pixels, const Launch& launch) {
  const auto picoseconds = [&](Index times) {
    constexpr int launches = 10;
    const double all = examples::milliseconds_of(exec, [&] {
      for (int i = 0; i < launches; ++i) launch(times);
    });
    return all * 1e9 / static_cast<double>(launches * pixels * times);
  };
  const double small = picoseconds(1);
  const Index before = kib_taken(exec);
  const double large = picoseconds(factor);
  std::printf("%-14s%8.1f ps a pixel; at ten times the size %8.1f, and %+ld KiB\n", name, small, large,
              kib_taken(exec) - before);
}

template <class Exec>
void measure(const Exec& exec, Index edges_rows, Index frame_count) {
  constexpr Index rows = 1080, cols = 1920, frame_rows = rows * 3 / 2, side = 608, patches = 50,
                  patch_side = 112;
  const Index edges_cols = edges_rows * cols / rows;
  // All at once and to the end, so that the peak of one chain hides nothing of the next.
  auto grey = noise(exec, factor * edges_rows, edges_cols),
       mask = noise(exec, factor * edges_rows, edges_cols);
  auto video = noise(exec, factor * frame_count * frame_rows, cols);
  ig::Buffer<float, 4> boxed{exec, {factor * frame_count, 3, side, side}},
      warped{exec, {factor * patches, 3, patch_side, patch_side}};
  ig::fill(exec, boxed.view(), 1.0f);
  ig::fill(exec, warped.view(), 1.0f);
  const ig::Space space = grey.view().space();

  report(exec, "edges", edges_rows * edges_cols, [&](Index times) {
    const ig::Extents extents{times * edges_rows, edges_cols};
    const auto chain = ig::read(ig::View<const std::uint8_t, 2>{grey.view().data(), extents, space}) |
                       ig::gaussian<5>() | ig::sobel_magnitude() | ig::threshold(100);
    ig::transform(exec, chain, ig::write(ig::View<std::uint8_t, 2>{mask.view().data(), extents, space}));
  });

  report(exec, "letterbox608", frame_count * side * side, [&](Index times) {
    std::vector<ig::Nv12> frames;
    for (Index n = 0; n < times * frame_count; ++n) {
      const std::uint8_t* const luma = video.view().data() + n * frame_rows * cols;
      frames.push_back({{luma, {rows, cols}, space}, {luma + rows * cols, {rows / 2, cols / 2}, space}});
    }
    const auto chain =
        ig::read(frames) | ig::letterbox({.width = side, .height = side}, 114) | ig::multiply(1 / 255.0f);
    ig::transform(exec, chain,
                  ig::planar(ig::View<float, 4>{boxed.view().data(), {frames.size(), 3, side, side}, space}));
  });

  std::vector<ig::Affine> matrices;
  for (int i = 0; i < factor * patches; ++i) {
    const float cos = std::cos(static_cast<float>(i)), sin = std::sin(static_cast<float>(i));
    matrices.push_back({{{cos, -sin, static_cast<float>(200 + 137 * i % 1500)},
                         {sin, cos, static_cast<float>(200 + 119 * i % 660)}}});
  }
  report(exec, "warp", patches * patch_side * patch_side, [&](Index times) {
    const ig::View<const ig::Vec<std::uint8_t, 3>, 2> frame{grey.view().data(), {rows, cols}, space};
    const std::vector<ig::Affine> some(matrices.begin(), matrices.begin() + times * patches);
    ig::transform(exec, ig::read(frame) | ig::warp(some, {.width = patch_side, .height = patch_side}),
                  ig::planar(ig::View<float, 4>{
                      warped.view().data(), {some.size(), 3, patch_side, patch_side}, space}));
  });

  // On a GPU the blur is stored, and at ten times the frames it would overfill the workspace.
  using Bgr = ig::Vec<std::uint8_t, 3>;
  auto colors = noise(exec, factor * frame_count * rows, 3 * cols),
       turned = noise(exec, factor * frame_count * rows, 3 * cols);
  report(exec, "blur_warp", frame_count * rows * cols, [&](Index times) {
    const ig::Extents extents{times * frame_count, rows, cols};
    const auto chain =
        ig::read(ig::View<const Bgr, 3>{colors.view().data(), extents, space}) | ig::gaussian<7>(1.4f) |
        ig::warp(ig::Affine{{{0.98f, -0.2f, 130}, {0.2f, 0.98f, -180}}}, {.width = cols, .height = rows});
    ig::transform(exec, chain, ig::write(ig::View<Bgr, 3>{turned.view().data(), extents, space}));
  });
}

}  // namespace

int main() {
  return examples::exit_status_of("isogrid-scaling", [] {
#ifdef __CUDACC__
    if (ig::Cuda::available()) {
      std::puts("Cuda");
      measure(ig::Cuda{}, 4320, 16);
    }
#endif
    std::puts("Cpu");
    measure(ig::Cpu{}, 2160, 1);
  });
}
