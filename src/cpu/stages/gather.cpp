// Warps and remaps: finds the pixels under their outputs, for one of the stages of samples.cpp.
#include "cpu/stages/gather.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "isogrid/steps/geometry/warp.hpp"

namespace isogrid::detail {

GatherStage::GatherStage(const StageSite& site, std::unique_ptr<Sampler> positions, const CpuBorder& outside,
                         int margin)
    : Stage{site.format(/*packed=*/true)},
      set{site.set},
      border{outside},
      sampler{std::move(positions)},
      input{site.before(), Layout::packed, outside},
      margin_{margin} {
  // The node has other sizes too if some items skip the step.
  const Extents<2> output = sampler->start(0);
  rows = output[0];
  cols = output[1];
  overruns = true;
}

void GatherStage::start(Index item) {
  input.open(item);
  sampler->start(item);
  memory_ = input.in_memory();
  kept_.top = -1;
}

Reach GatherStage::reach_of(const Pixels& pixels) const {
  const Index rows_in_reach = pixels.rows - 1 - 2 * Index{margin_},
              cols_in_reach = pixels.cols + 1 - loaded_cols - margin_;
  const bool addressable = cols_in_reach > 0 && rows_in_reach > 0 &&
                           pixels.rows * pixels.memory.pitch <= std::numeric_limits<int>::max();
  const auto word = [](Index number) { return static_cast<unsigned>(number); };
  // Off the image, only a constant is the same everywhere.
  const bool has_blank = !border.mode;
  return {word(pixels.top + margin_),
          word(pixels.left + margin_),
          addressable ? word(rows_in_reach) : 0,
          word(cols_in_reach),
          word(pixels.memory.pitch),
          word(input.format.step()),
          has_blank ? word(input.rows) : ~0U,
          has_blank ? word(input.cols) : ~0U};
}

void GatherStage::read(Index row, Index col, int count, Room room) {
  if (memory_) {
    sample({*memory_, 0, 0, input.rows, input.cols}, row, col, count, room, 0);
    return;
  }
  const Index top = row / block_rows * block_rows;
  if (top != kept_.top || col != kept_.left || col + count - 1 != kept_.right) {
    kept_ = {top, col, min(top + block_rows, rows) - 1, col + count - 1};
    if (!block_) block_.emplace(format);
    block_->room(block_rows * block_pitch());
    fill_block(kept_);
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it was made with the first block.
  const Planes block = block_->planes();
  for (int plane = 0; plane < format.planes(); ++plane)
    std::memcpy(room[plane], block[plane] + (row - top) * block_pitch() * format.step(),
                count * format.step());
}

/// Around the upper left pixels of the valid cells of some outputs. It is empty if there are none.
Area GatherStage::bounds(const Area& outputs) {
  constexpr int far = std::numeric_limits<int>::max();
  Area box{far, far, -far, -far};
  Cells& cells = *strip_cells;
  const auto include = [&](Index row, Index col, int count) {
    sampler->find_cells(set, row, static_cast<int>(col), count, Reach{}, cells);
    vectorized(set, [count, &cells, &box] {
      int top = far, left = far, bottom = -far, right = -far;
      for (int i = 0; i < count; ++i) {
        // With a branch here the loop would not be vectorized.
        const int x = cells.x[i], lost = -static_cast<int>(x == Cells::invalid);
        const int y = (cells.y[i] & ~lost) | (x & lost);
        top = std::min(top, y ^ lost);
        left = std::min(left, x ^ lost);
        bottom = std::max(bottom, y);
        right = std::max(right, x);
      }
      box = {min(box.top, Index{top}), min(box.left, Index{left}), max(box.bottom, Index{bottom}),
             max(box.right, Index{right})};
    });
  };
  bool corners_suffice = sampler->is_affine();
  for (int corner = 0; corner < 4 && corners_suffice; ++corner) {
    include(corner < 2 ? outputs.top : outputs.bottom, corner % 2 == 0 ? outputs.left : outputs.right, 1);
    corners_suffice = cells.x[0] != Cells::invalid;
  }
  for (Index row = outputs.top; row <= outputs.bottom && !corners_suffice; ++row)
    for (Index col = outputs.left; col <= outputs.right; col += strip_length)
      include(row, col, static_cast<int>(min(outputs.right + 1 - col, Index{strip_length})));
  return box;
}

/// Halves an area, left before right, until the box under it is small and not mostly unused.
// NOLINTNEXTLINE(misc-no-recursion): as deep as a block can be halved
void GatherStage::fill_block(const Area& outputs) {
  const Index height = outputs.bottom + 1 - outputs.top, width = outputs.right + 1 - outputs.left;
  Area box = bounds(outputs);
  box = {box.top - margin_, box.left - margin_, box.bottom + margin_, box.right + margin_};
  const Index box_rows = max(box.bottom + 2 - box.top, Index{0}),
              used_cols = max(box.right + 2 - box.left, Index{0});
  // Whole vectors cost the stages before less than the single values that would end each row.
  const Index box_cols = used_cols > 64 ? round_up(used_cols, 32) : used_cols;
  if (box_rows * box_cols > min(largest_tile, 256 * height * width)) {
    Area first = outputs, second = outputs;
    if (height > width)
      second.top = (first.bottom = outputs.top + height / 2 - 1) + 1;
    else
      second.left = (first.right = outputs.left + width / 2 - 1) + 1;
    fill_block(first);
    fill_block(second);
    return;
  }
  const Index step = input.format.step(), tile_cols = box_cols + loaded_cols;
  std::byte* const tile = tile_.room(max(box_rows, Index{1}) * tile_cols)[0];
  for (Index y = 0; y < box_rows; ++y) {
    std::byte* const own = tile + y * tile_cols * step;
    std::byte* given = own;
    input.read(box.top + y, box.left, static_cast<int>(box_cols), &given);
    copy_planes(input.format, &given, &own, static_cast<int>(box_cols));
    std::memset(own + box_cols * step, 0, loaded_cols * step);
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the caller has made it.
  const Planes block = block_->planes();
  for (Index row = outputs.top; row <= outputs.bottom; ++row)
    sample({{tile, tile_cols * step}, box.top, box.left, box_rows, tile_cols}, row, outputs.left,
           static_cast<int>(width), block, (row - kept_.top) * block_pitch() + outputs.left - kept_.left);
}

namespace {

/// The area of the input under the whole output, over that of the output.
template <class Matrix>
double mean_zoom(std::span<const Matrix> matrices, Size size) {
  const auto width = static_cast<float>(size.width), height = static_cast<float>(size.height);
  double total = 0;
  for (const Matrix& matrix : matrices) {
    const Vec<float, 2> falling = matrix(width, height) - matrix(0, 0),
                        rising = matrix(width, 0) - matrix(0, height);
    const double zoom = std::abs(falling[0] * rising[1] - falling[1] * rising[0]) / (2 * width * height);
    total += std::isfinite(zoom) ? zoom : 1;
  }
  return total / static_cast<double>(std::max<std::size_t>(matrices.size(), 1));
}

template <class Positions>
Recipe samples_at(PerItem<Positions> positions, Sampling how, CpuBorder border) {
  // In the order of Sampling.
  const auto make =
      std::array{bilinear_samples, nearest_samples, cubic_samples}.at(static_cast<std::size_t>(how));
  return recipe_from([positions, make, border = std::move(border)](const StageSite& site) {
    return make(site, std::make_unique<SamplerOf<Positions>>(positions), border);
  });
}

}  // namespace

double zoom_of(std::span<const Affine> matrices, Size size) { return mean_zoom(matrices, size); }
double zoom_of(std::span<const Perspective> matrices, Size size) { return mean_zoom(matrices, size); }

Recipe gather_stage(PerItem<Projected<Affine>> positions, Sampling how, CpuBorder border) {
  return samples_at(positions, how, std::move(border));
}

Recipe gather_stage(PerItem<Projected<Perspective>> positions, Sampling how, CpuBorder border) {
  return samples_at(positions, how, std::move(border));
}

Recipe gather_stage(PerItem<PositionMap> positions, Sampling how, CpuBorder border) {
  return samples_at(positions, how, std::move(border));
}

}  // namespace isogrid::detail
