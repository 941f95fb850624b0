#pragma once

#include "isogrid/chain/stencils/stencil.hpp"
#include "isogrid/patterns/cpu/rows/crop.hpp"

namespace isogrid::detail {

/// The columns that the stencils at the end of a chain add to each strip.
template <class Image>
inline constexpr int halo_of = 0;

template <class Input, class Op>
inline constexpr int halo_of<Mapped<Input, Op>> = halo_of<Input>;

template <class Input, class F, int Rows, int Cols, class B>
inline constexpr int halo_of<Windowed<Input, F, Rows, Cols, B>> = halo_of<Input> + Cols - 1;

/// Keeps the last `Rows` rows of the input, with their border, and leaves the window function to the one
/// loop.
template <class Input, class F, int Rows, int Cols, class B>
class Reader<Windowed<Input, F, Rows, Cols, B>> {
  using T = typename Input::Value;
  static_assert(Cols - 1 <= strip_slack);

 public:
  static constexpr bool keeps_rows = true;

  Reader(const Windowed<Input, F, Rows, Cols, B>& image, InstructionSet set)
      : function_{image.function},
        surrounded_{image.input, -(Cols / 2), -(Rows / 2), 0, 0, image.border},
        input_{surrounded_, set} {}

  auto pixels(Index row, Index col, int count) {
    roll_to(row, col, count);
    const auto rows = make_run<Rows>([&](int down) { return kept_[(row + down) % Rows].pixels(); });
    return mapped(
        [rows](int i) {
          return make_window<T, Rows, Cols>([&](int down, int right) { return rows[down](i + right); });
        },
        function_);
  }

 private:
  [[gnu::noinline]] void roll_to(Index row, Index col, int count) {
    const bool continues = col == col_ && count == count_ && row >= end_ - Rows && row <= end_;
    const int width = count + Cols - 1;
    for (Index next = continues ? end_ : row; next < row + Rows; ++next)
      for (int done = 0; done < width; done += strip_length)
        input_.unpack(next, col + done, min(width - done, strip_length), kept_[next % Rows].planes + done);
    col_ = col;
    count_ = count;
    end_ = row + Rows;
  }

  const F& function_;
  Cropped<Input, B> surrounded_;
  Reader<Cropped<Input, B>> input_;
  Index col_ = -1, end_ = 0;
  int count_ = 0;
  Strip<T> kept_[Rows];
};

}  // namespace isogrid::detail
