#pragma once

#include <limits>

#include "cpu/simd/gather.hpp"
#include "cpu/stages/stage.hpp"
#include "isogrid/steps/geometry/warp_definition.hpp"

namespace isogrid::detail {

/// Where the SIMD code may load from, and how far the image goes, in the unsigned arithmetic of its loop.
struct Reach {
  unsigned top, left, rows, cols;  ///< Of the cells' upper left pixels.
  unsigned pitch, step;
  unsigned image_rows, image_cols;

  ISOGRID_INLINE bool holds(Cell cell) const {
    return both(both(static_cast<unsigned>(cell.x) - left < cols, static_cast<unsigned>(cell.y) - top < rows),
                cell.valid);
  }

  ISOGRID_INLINE int offset_of(int x, int y) const {
    return static_cast<int>(static_cast<unsigned>(y) * pitch + static_cast<unsigned>(x) * step -
                            (top * pitch + left * step));
  }
};

/// Those of a strip, padded to whole groups.
struct Cells {
  /// A cell may be neither, and the padding is both.
  static constexpr int within_reach = 1, off_image = 2;
  static constexpr int invalid = std::numeric_limits<int>::min();

  alignas(64) std::int32_t offset[strip_length];  ///< 0 for a cell out of reach.
  alignas(64) float right[strip_length], down[strip_length];
  alignas(64) int x[strip_length], y[strip_length];  ///< `x` may be `invalid`.
  alignas(64) int where[strip_length];
  int where_all[strip_length / CellRun::group];  ///< What holds for a whole group.
};

/// The positions that an item samples, whatever gives them.
class Sampler {
 public:
  Sampler() = default;
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  virtual ~Sampler() = default;

  /// Gives the rows and the columns of the output, which all items share.
  virtual Extents<2> start(Index item) = 0;
  virtual void find_cells(InstructionSet set, Index row, int col, int count, Reach reach,
                          Cells& cells) const = 0;

  /// Whether the cells of any area of outputs lie between those of its corners.
  virtual bool is_affine() const = 0;

  /// From now on, cells within reach have their `x` and `y` too.
  void keep_positions() { keeps_positions_ = true; }

 protected:
  bool keeps_positions_ = false;
};

template <class Positions>
class SamplerOf : public Sampler {
 public:
  explicit SamplerOf(PerItem<Positions> all) : all_{all} {}

  Extents<2> start(Index item) override {
    positions_ = all_(item);
    return {positions_.rows(), positions_.cols()};
  }

  void find_cells(InstructionSet set, Index row, int col, int count, Reach reach,
                  Cells& cells) const override {
    if constexpr (std::same_as<Positions, PositionMap>)
      if (row + 2 < positions_.rows())
        prefetch_bytes(positions_.memory.address(row + 2, col), count * Index{sizeof(Vec<float, 2>)});
    if constexpr (std::same_as<Positions, Projected<Affine>>)
      if (find_cells_within(set, row, col, round_up(count, CellRun::group), reach, cells)) return;
    vectorized(set, [=, positions = positions_, &cells] {
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        const Cell cell = cell_of(positions, row, col + i);
        const auto x = static_cast<unsigned>(cell.x), y = static_cast<unsigned>(cell.y);
        const bool within = reach.holds(cell);
        const bool off = both(either(x + 1 > reach.image_cols, y + 1 > reach.image_rows), cell.valid);
        cells.offset[i] = reach.offset_of(cell.x, cell.y) & -static_cast<int>(within);
        cells.right[i] = cell.right;
        cells.down[i] = cell.down;
        cells.x[i] = select(cell.valid, cell.x, Cells::invalid);
        cells.y[i] = cell.y;
        cells.where[i] = select(within, Cells::within_reach, 0) | select(off, Cells::off_image, 0);
      }
      for (int i = count; i % CellRun::group != 0; ++i) {
        cells.offset[i] = cells.x[i] = cells.y[i] = 0;
        cells.right[i] = cells.down[i] = 0;
        cells.where[i] = Cells::within_reach | Cells::off_image;
      }
      for (int first = 0; first < count; first += CellRun::group) {
        int all = ~0;
        ISOGRID_KEEP_FOR_VECTORIZER
        for (int i = 0; i < CellRun::group; ++i) all &= cells.where[first + i];
        cells.where_all[first / CellRun::group] = all;
      }
    });
  }

  bool is_affine() const override { return std::same_as<Positions, Projected<Affine>>; }

 private:
  /// Along a straight line, all cells lie between the first and the last. Returns whether those are in reach.
  bool find_cells_within(InstructionSet set, Index row, int col, int count, Reach reach, Cells& cells) const {
    bool holds = false;
    vectorized(set, [=, positions = positions_, &holds] {
      holds = both(reach.holds(cell_of(positions, row, col)),
                   reach.holds(cell_of(positions, row, col + count - 1)));
    });
    if (!holds) return false;
    vectorized(set, [=, positions = positions_, keeps_positions = keeps_positions_, &cells] {
      ISOGRID_INDEPENDENT_ITERATIONS
      for (int i = 0; i < count; ++i) {
        const Cell cell = cell_of(positions, row, col + i);
        cells.offset[i] = reach.offset_of(cell.x, cell.y);
        cells.right[i] = cell.right;
        cells.down[i] = cell.down;
        if (keeps_positions) cells.x[i] = cell.x, cells.y[i] = cell.y;
      }
    });
    std::fill_n(cells.where_all, count / CellRun::group, Cells::within_reach);
    return true;
  }

  ISOGRID_INLINE static Cell cell_of(const Positions& positions, Index row, int col) {
    // A loop that copies a whole position would not be vectorized.
    if constexpr (std::same_as<Positions, PositionMap>) {
      const std::byte* const pair = positions.memory.address(row, col);
      return cell_at({value_at<float>(pair, 0), value_at<float>(pair, 1)});
    } else {
      return cell_at(positions.at(row, col));
    }
  }

  PerItem<Positions> all_;
  Positions positions_{};
};

}  // namespace isogrid::detail
