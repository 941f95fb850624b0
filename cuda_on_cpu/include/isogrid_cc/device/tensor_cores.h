#pragma once

// A warp's product of matrices, D = A B + C, whose *fragments* lie in the registers of its lanes.

#include "isogrid_cc/device/atomic_access.h"
#include "isogrid_cc/device/rounding.h"
#include "isogrid_cc/device/warp.h"

namespace isogrid::cc {

enum class Cell { b1, s4, u4, s8, u8, e4m3, e5m2, f16, bf16, tf32, f32, s32, f64 };

constexpr int bits_in(Cell type) {
  constexpr int bits[] = {1, 4, 4, 8, 8, 8, 8, 16, 16, 32, 32, 32, 64};
  return bits[static_cast<int>(type)];
}

enum class Role { left, right, sum };

/// How a matrix is spread over a warp. It is cut into tiles of 8 *lines*, which are rows, or columns for the
/// right factor and the widest sum. Four lanes in a row share a line, of which each holds a *run*.
struct Fragments {
  Role role;
  Cell type;
  int rows;
  int cols;

  constexpr int run() const { return role == Role::sum ? 2 : (31 + bits_in(type)) / bits_in(type); }
  constexpr int cells_of_lane() const { return rows * cols / warp_size; }
  constexpr int words_of_lane() const { return cells_of_lane() * bits_in(type) / 32; }

  struct Place {
    int row;
    int col;
  };

  /// The tiles follow each other along the lines, in *stacks* of one or two.
  constexpr Place place_of(int lane, int cell) const {
    const bool by_columns = role == Role::right || (role == Role::sum && cols == 32);
    const int lines = by_columns ? cols : rows, stacks = (by_columns ? rows : cols) / (4 * run());
    const int height = lines > (role == Role::right ? 16 : 8) ? 2 : 1;
    const int tile = cell / run(), stack = tile / height;
    const int line = (stack / stacks * height + tile % height) * 8 + lane / 4;
    const int along = (stack % stacks * 4 + lane % 4) * run() + cell % run();
    return by_columns ? Place{along, line} : Place{line, along};
  }
};

struct MatrixProduct {
  Fragments a, b, c, d;
  int terms;  ///< How many products of floats go into one rounded sum.
  bool saturates;
  bool xors;          ///< For single bits, which are otherwise multiplied.
  Rounding rounding;  ///< For doubles.

  constexpr int operand_words() const { return a.words_of_lane() + b.words_of_lane() + c.words_of_lane(); }
};

constexpr MatrixProduct matrix_product(int m, int n, int k, Cell d, Cell a, Cell b, Cell c) {
  return {{Role::left, a, m, k},
          {Role::right, b, k, n},
          {Role::sum, c, m, n},
          {Role::sum, d, m, n},
          k,
          false,
          false,
          Rounding::nearest};
}

/// A register of each lane.
using WarpWord = std::uint32_t[warp_size];
using WarpWords = WarpWord[32];

/// Where each warp of the running block puts its operands.
[[gnu::const]] WarpWords* tensor_registers() noexcept;

/// Takes the words of A, B and C in a row, and leaves those of D in their place.
void multiply(const MatrixProduct& product, WarpWord* words) noexcept;

/// The same for one lane's words. A shuffle makes the lanes meet without ordering their other accesses.
template <int operand_words, int result_words>
ISOGRID_CC_UNCHECKED void multiply_in_warp(const MatrixProduct& product, std::uint32_t* own, Site site) {
  WarpWord* const words = tensor_registers()[thread_rank() / warp_size];
  const unsigned lane = thread_rank() % warp_size;
  for (int at = 0; at < operand_words; ++at) words[at][lane] = own[at];
  shuffle(~0U, 0, 0, site);
  if (lane == 0) multiply(product, words);
  shuffle(~0U, 0, 0, site);
  for (int at = 0; at < result_words; ++at) own[at] = words[at][lane];
}

}  // namespace isogrid::cc
