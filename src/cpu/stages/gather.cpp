// Warps and remaps. One loop finds the cells of a strip, and SIMD code blends them.
#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/stages/bordered.hpp"
#include "cpu/stages/sampler.hpp"
#include "isogrid/steps/geometry/warp.hpp"

namespace isogrid::detail {

namespace {

/// Packed pixels, of which the first is at `top` and `left` of the image.
struct Pixels {
  MemoryRows memory;
  Index top, left, rows, cols;
};

/// An input that is not in memory is computed a tile at a time: the box under a block of outputs.
class GatherStage : public Stage {
 public:
  template <class Positions>
  GatherStage(const Site& site, PerItem<Positions> positions, const CpuBorder& border)
      : Stage{site.format()},
        set_{site.set},
        simd_{gather_routines(site.set)},
        border_{border},
        sampler_{std::make_unique<SamplerOf<Positions>>(positions)},
        input_{site.before(), Layout::packed, border} {
    rows = site.node().shape.rows();
    cols = site.node().shape.cols();
    overruns = true;
    format.packed = !has_small_pixels();
    if (has_small_pixels() && input_.format.channel_bytes() == 1 && site.leeway.channel_bytes == 1 &&
        site.wanted != Layout::planar)
      format = site.rounded_format(/*packed=*/true);
    block_ = Strip{format};
    blank_ = Strip{format};
    output_.resize(format.planes());
    blend_blank();
  }

  void read(Index row, Index col, int count, Room room) override {
    if (memory_) {
      sample({*memory_, 0, 0, input_.rows, input_.cols}, row, col, count, room, 0);
      return;
    }
    const Index top = row / block_rows * block_rows;
    if (top != kept_.top || col != kept_.left || col + count - 1 != kept_.right) {
      kept_ = {top, col, min(top + block_rows, rows) - 1, col + count - 1};
      block_.room(block_rows * block_pitch());
      fill_block(kept_);
    }
    for (int plane = 0; plane < format.planes(); ++plane)
      std::memcpy(room[plane], block_.planes()[plane] + (row - top) * block_pitch() * format.step(),
                  count * format.step());
  }

 private:
  static constexpr Index block_rows = 128, largest_tile = 1 << 18;
  static constexpr int group = CellRun::group;

  int channels() const { return format.type.channels; }
  Index block_pitch() const { return kept_.right + 1 - kept_.left + strip_slack; }

  bool has_small_pixels() const { return input_.format.step() <= 4 && simd_.blend_to_planes != nullptr; }

  /// The columns that the load of a pair of pixels covers.
  Index pair_cols() const {
    const Index step = input_.format.step();
    return max(
        divide_up(has_small_pixels() ? 8 : step + round_up(channels(), 4) * input_.format.channel_bytes(),
                  step),
        Index{2});
  }

  void start(Index item) override {
    input_.open(item);
    sampler_->start(item);
    memory_ = input_.in_memory();
    kept_.top = -1;
  }

  /// Around the upper left pixels of the valid cells of some outputs. It is empty if there are none.
  Area bounds(const Area& outputs) {
    constexpr int far = std::numeric_limits<int>::max();
    Area box{far, far, -far, -far};
    Cells& cells = *cells_;
    const auto include = [&](Index row, Index col, int count) {
      sampler_->find_cells(set_, row, static_cast<int>(col), count, Reach{}, cells);
      vectorized(set_, [count, &cells, &box] {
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
    bool corners_suffice = sampler_->is_affine();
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
  void fill_block(const Area& outputs) {
    const Index height = outputs.bottom + 1 - outputs.top, width = outputs.right + 1 - outputs.left;
    const Area box = bounds(outputs);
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
    const Index step = input_.format.step(), tile_cols = box_cols + pair_cols();
    std::byte* const tile = tile_.room(max(box_rows, Index{1}) * tile_cols)[0];
    for (Index y = 0; y < box_rows; ++y) {
      std::byte* const own = tile + y * tile_cols * step;
      std::byte* given = own;
      input_.read(box.top + y, box.left, static_cast<int>(box_cols), &given);
      copy_planes(input_.format, &given, &own, static_cast<int>(box_cols));
      std::memset(own + box_cols * step, 0, pair_cols() * step);
    }
    for (Index row = outputs.top; row <= outputs.bottom; ++row)
      sample({{tile, tile_cols * step}, box.top, box.left, box_rows, tile_cols}, row, outputs.left,
             static_cast<int>(width), block_.planes(),
             (row - kept_.top) * block_pitch() + outputs.left - kept_.left);
  }

  /// Writes the values from `place` on.
  void sample(const Pixels& pixels, Index row, Index col, int count, Planes to, Index place) {
    const Index step = input_.format.step();
    const bool addressable = pixels.cols >= pair_cols() && pixels.rows >= 2 &&
                             pixels.rows * pixels.memory.pitch <= std::numeric_limits<int>::max();
    const auto word = [](Index number) { return static_cast<unsigned>(number); };
    // Off the image, only a constant is the same everywhere.
    const bool has_blank = !border_.mode;
    const Reach reach{word(pixels.top),
                      word(pixels.left),
                      addressable ? word(pixels.rows - 1) : 0,
                      word(pixels.cols + 1 - pair_cols()),
                      word(pixels.memory.pitch),
                      word(step),
                      has_blank ? word(input_.rows) : ~0U,
                      has_blank ? word(input_.cols) : ~0U};
    Cells& cells = *cells_;
    for (int done = 0; done < count; done += strip_length) {
      const int length = min(count - done, strip_length);
      sampler_->find_cells(set_, row, static_cast<int>(col) + done, length, reach, cells);
      const auto where = [&](int first) { return cells.where_all[first / group]; };
      for (int begin = 0, end = 0; begin < length; begin = end) {
        for (int plane = 0; plane < format.planes(); ++plane)
          output_[plane] = to[plane] + (place + done + begin) * format.step();
        end = begin + group;
        while (where(begin) != 0 && end < length && where(end) == where(begin)) end += group;
        if ((where(begin) & Cells::within_reach) != 0)
          blend({pixels.memory, cells.offset + begin, cells.right + begin, cells.down + begin, end - begin});
        else if (where(begin) == Cells::off_image)
          copy_planes(format, blank_.planes(), output_.data(), end - begin);
        else
          blend_at_border(pixels, begin);
      }
    }
  }

  /// To `output_`.
  void blend(const CellRun& run) const {
    if (!has_small_pixels())
      simd_.blend_to_floats(run, input_.format.pixel(), output_[0]);
    else if (format.packed)
      simd_.blend_to_bytes(run, channels(), output_[0]);
    else
      simd_.blend_to_planes(run, input_.format.pixel(), output_.data());
  }

  /// Blends a group from copies of its cells, side by side. `pixel(i, down, right)` says where each lies.
  template <class Pixel>
  void blend_copies(const float* right, const float* down, const Pixel& pixel) {
    const Index step = input_.format.step(), pitch = (2 * group + pair_cols()) * step;
    std::byte* const copies = copies_.room(2 * pitch / step)[0];
    std::int32_t offsets[group];
    with_size(step, [&](auto size) {
      for (int i = 0; i < group; ++i) {
        offsets[i] = static_cast<int>(2 * i * size);
        unrolled<4>([&](int k) {
          std::memcpy(copies + k / 2 * pitch + (2 * i + k % 2) * size, pixel(i, k / 2, k % 2), size);
        });
      }
    });
    blend({{copies, pitch}, offsets, right, down, group});
  }

  /// What the border's constant blends to, whatever the weights.
  void blend_blank() {
    if (border_.mode) return;
    const Index longest = min(round_up(cols, group), Index{strip_length});
    std::copy_n(blank_.room(longest), format.planes(), output_.begin());
    const float weights[group] = {};
    blend_copies(weights, weights, [&](int, int, int) { return border_.constant.data(); });
    for (std::byte* const plane : output_)
      for (Index done = group; done < longest; done += group)
        std::memcpy(plane + done * format.step(), plane, group * format.step());
  }

  /// The definition, for the group of cells from `first` on. A tile holds the border too.
  void blend_at_border(const Pixels& pixels, int first) {
    const Cells& cells = *cells_;
    const Index step = input_.format.step();
    const std::byte* const constant = border_.constant.data();
    const bool folds = memory_ && border_.mode && pixels.rows > 0 && pixels.cols > 0;
    const auto place = [&](Index position, Index origin, Index length) {
      const Index inside =
          folds ? fold(position, length, border_.mode.value_or(Border::replicate)) : position - origin;
      return inside < length ? inside : -1;
    };
    blend_copies(
        cells.right + first, cells.down + first, [&](int i, int down, int right) -> const std::byte* {
          if (cells.x[first + i] == Cells::invalid) return constant;
          const Index y = place(cells.y[first + i] + down, pixels.top, pixels.rows),
                      x = place(cells.x[first + i] + right, pixels.left, pixels.cols);
          return y < 0 || x < 0 ? constant : pixels.memory.first + y * pixels.memory.pitch + x * step;
        });
    // A blend would change a constant that is -0 or infinite.
    for (int i = 0; i < group && input_.format.channel_bytes() == sizeof(float); ++i)
      if (cells.x[first + i] == Cells::invalid) std::memcpy(output_[0] + i * step, constant, step);
  }

  InstructionSet set_;
  const GatherRoutines& simd_;
  const CpuBorder& border_;
  std::unique_ptr<Sampler> sampler_;
  Bordered input_;
  std::optional<MemoryRows> memory_;
  Scratch<Cells> cells_;
  std::vector<std::byte*> output_;
  Area kept_{};
  Strip tile_{input_.format}, copies_{input_.format}, block_{format}, blank_{format};
};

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

}  // namespace

double zoom_of(std::span<const Affine> matrices, Size size) { return mean_zoom(matrices, size); }
double zoom_of(std::span<const Perspective> matrices, Size size) { return mean_zoom(matrices, size); }

Recipe gather_stage(PerItem<Projected<Affine>> positions, CpuBorder border) {
  return recipe_for<GatherStage>(positions, std::move(border));
}

Recipe gather_stage(PerItem<Projected<Perspective>> positions, CpuBorder border) {
  return recipe_for<GatherStage>(positions, std::move(border));
}

Recipe gather_stage(PerItem<PositionMap> positions, CpuBorder border) {
  return recipe_for<GatherStage>(positions, std::move(border));
}

}  // namespace isogrid::detail
