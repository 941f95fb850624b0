// Warps and remaps. One loop finds the cells of a strip, and SIMD code blends all that lie well inside the
// image.
#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/simd/simd.hpp"
#include "cpu/stages/bordered.hpp"
#include "isogrid/steps/geometry/warp.hpp"

namespace isogrid::detail {

namespace {

/// Packed pixels, of which the first is at `top` and `left` of the image.
struct Pixels {
  MemoryRows memory;
  Index top, left, rows, cols;
};

/// Where the SIMD code may load from, in the unsigned arithmetic of its loop.
struct Reach {
  unsigned top, left, last_y, last_x, pitch, step;
};

/// The positions that an item samples, whatever gives them.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  virtual void start(Index item) = 0;
  virtual Cell cell(Index row, Index col) const = 0;

  /// Returns how many lie within reach. The others get the first pixel for a cell.
  virtual int find_cells(InstructionSet set, Index row, int col, int count, Reach reach,
                         Cells& cells) const = 0;

  /// Around the upper left pixels of the valid cells of some outputs. It is empty if there are none.
  virtual Area bounds(InstructionSet set, const Area& outputs) const = 0;
};

template <class Positions>
class SamplerOf : public Sampler {
 public:
  explicit SamplerOf(PerItem<Positions> all) : all_{all} {}

  void start(Index item) override { positions_ = all_(item); }
  Cell cell(Index row, Index col) const override { return cell_at(positions_.at(row, col)); }

  int find_cells(InstructionSet set, Index row, int col, int count, Reach reach,
                 Cells& cells) const override {
    int found = 0;
    vectorized(set, [=, positions = positions_, &cells, &found] {
      int total = 0;
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        const Cell cell = cell_at(positions.at(row, col + i));
        const unsigned x = static_cast<unsigned>(cell.x) - reach.left,
                       y = static_cast<unsigned>(cell.y) - reach.top;
        const int inside = static_cast<int>(x <= reach.last_x) & static_cast<int>(y <= reach.last_y) &
                           static_cast<int>(cell.valid);
        cells.offset[i] = static_cast<int>(y * reach.pitch + x * reach.step) & -inside;
        cells.right[i] = cell.right;
        cells.down[i] = cell.down;
        cells.inside[i] = inside;
        total += inside;
      }
      found = total;
    });
    for (int i = count; i % LinearTaps::group != 0; ++i)
      cells.offset[i] = 0, cells.right[i] = cells.down[i] = 0;
    return found;
  }

  Area bounds(InstructionSet set, const Area& outputs) const override {
    Area found{};
    vectorized(set, [outputs, positions = positions_, &found] {
      constexpr int far = std::numeric_limits<int>::max();
      int top = far, left = far, bottom = -far, right = -far;
      for (Index row = outputs.top; row <= outputs.bottom; ++row)
        for (auto col = static_cast<int>(outputs.left); col <= static_cast<int>(outputs.right); ++col) {
          const Cell cell = cell_at(positions.at(row, col));
          top = min(top, select(cell.valid, cell.y, far));
          left = min(left, select(cell.valid, cell.x, far));
          bottom = max(bottom, select(cell.valid, cell.y, -far));
          right = max(right, select(cell.valid, cell.x, -far));
        }
      found = {top, left, bottom, right};
    });
    return found;
  }

 private:
  PerItem<Positions> all_;
  Positions positions_{};
};

/// An input that is not in memory is computed a tile at a time: the box under a block of outputs.
class GatherStage : public Stage {
 public:
  template <class Positions>
  GatherStage(const Site& site, PerItem<Positions> positions, const CpuBorder& border)
      : Stage{site.format()},
        set_{site.set},
        border_{border},
        sampler_{std::make_unique<SamplerOf<Positions>>(positions)},
        input_{site.before(), Layout::packed, border} {
    rows = site.node().shape.rows();
    cols = site.node().shape.cols();
    overruns = true;
    format.packed = input_.format.channel_bytes() == 4 && channels() >= 2 && channels() <= 4;
    block_ = Strip{format};
    output_.resize(format.planes());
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

  int channels() const { return format.type.channels; }
  Index block_pitch() const { return kept_.right + 1 - kept_.left + strip_slack; }

  /// The columns that the load of a pair of pixels covers.
  Index pair_cols() const {
    const Index step = input_.format.step();
    return max(divide_up(format.packed ? step + 16 : Index{Cells::load_bytes}, step), Index{2});
  }

  void start(Index item) override {
    input_.open(item);
    sampler_->start(item);
    memory_ = input_.in_memory();
    kept_.top = -1;
  }

  /// Halves an area, left before right, until the box under it is small and not mostly unused.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as a block can be halved
  void fill_block(const Area& outputs) {
    const Index height = outputs.bottom + 1 - outputs.top, width = outputs.right + 1 - outputs.left;
    const Area box = sampler_->bounds(set_, outputs);
    const Index box_rows = max(box.bottom + 2 - box.top, Index{0}),
                box_cols = max(box.right + 2 - box.left, Index{0});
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
    const Reach reach{word(pixels.top),          word(pixels.left),
                      word(pixels.rows - 2),     word(pixels.cols - pair_cols()),
                      word(pixels.memory.pitch), word(step)};
    for (int done = 0; done < count; done += strip_length) {
      const int length = min(count - done, strip_length), first = static_cast<int>(col) + done;
      for (int plane = 0; plane < format.planes(); ++plane)
        output_[plane] = to[plane] + (place + done) * format.step();
      const int inside = addressable ? sampler_->find_cells(set_, row, first, length, reach, *cells_) : 0;
      if (inside > 0) blend_cells(pixels.memory, length);
      if (inside == length) continue;
      with_channel(input_.format.type, [&]<class T>(T) {
        vectorized(set_, [&] {
          for (int i = 0; i < length; ++i)
            if (inside == 0 || cells_->inside[i] == 0)
              blend_at_border<T>(pixels, sampler_->cell(row, first + i), i);
        });
      });
    }
  }

  void blend_cells(const MemoryRows& image, int count) const {
    const Simd& simd = simd_for(set_);
    if (format.packed) {
      simd.sample_floats(*cells_, count, channels(), image.first, image.pitch, output_[0]);
    } else if (input_.format.channel_bytes() == 1 && channels() <= 4) {
      simd.sample_bytes(*cells_, count, channels(), image.first, image.pitch, output_.data());
    } else {
      with_channel(input_.format.type, [&]<class T>(T) {
        for (int c = 0; c < channels(); ++c)
          compute_plane(set_, output_[c], count,
                        [&cells = *cells_, first = image.first + c * Index{sizeof(T)}, pitch = image.pitch,
                         step = input_.format.step()](int i) {
                          const auto along = [&](const std::byte* left) {
                            return lerp(load<T>(left), load<T>(left + step), cells.right[i]);
                          };
                          return lerp(along(first + cells.offset[i]), along(first + cells.offset[i] + pitch),
                                      cells.down[i]);
                        });
      });
    }
  }

  /// The definition, for output `i`. A tile holds the border too.
  template <class T>
  void blend_at_border(const Pixels& pixels, const Cell& cell, int i) const {
    const auto pixel = [&](Index y, Index x) -> const std::byte* {
      if (memory_ && border_.mode && pixels.rows > 0 && pixels.cols > 0) {
        y = fold(y, pixels.rows, *border_.mode);
        x = fold(x, pixels.cols, *border_.mode);
      }
      y -= pixels.top;
      x -= pixels.left;
      if (y < 0 || y >= pixels.rows || x < 0 || x >= pixels.cols) return border_.constant.data();
      return pixels.memory.first + y * pixels.memory.pitch + x * channels() * Index{sizeof(T)};
    };
    const std::byte* const corners[] = {pixel(cell.y, cell.x), pixel(cell.y, cell.x + 1),
                                        pixel(cell.y + 1, cell.x), pixel(cell.y + 1, cell.x + 1)};
    for (int c = 0; c < channels(); ++c) {
      const auto along = [&](int left) {
        return lerp(value_at<T>(corners[left], c), value_at<T>(corners[left + 1], c), cell.right);
      };
      store(
          format.packed ? output_[0] + (i * channels() + c) * sizeof(float) : output_[c] + i * sizeof(float),
          cell.valid ? lerp(along(0), along(2), cell.down) : value_at<T>(border_.constant.data(), c));
    }
  }

  InstructionSet set_;
  const CpuBorder& border_;
  std::unique_ptr<Sampler> sampler_;
  Bordered input_;
  std::optional<MemoryRows> memory_;
  Scratch<Cells> cells_;
  std::vector<std::byte*> output_;
  Area kept_{};
  Strip tile_{input_.format}, block_{format};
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
