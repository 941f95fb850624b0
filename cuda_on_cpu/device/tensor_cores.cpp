// The sums of floats follow Khattak and Mikaitis, "Accurate Models of NVIDIA Tensor Cores" (arXiv
// 2512.07004).

#include "isogrid_cc/device/tensor_cores.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "isogrid_cc/device/float16/formats.h"
#include "isogrid_cc/device/floats.h"
#include "launch/thread_owned.hpp"

#ifdef __x86_64__
#define ISOGRID_FOR_EACH_PROCESSOR [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define ISOGRID_FOR_EACH_PROCESSOR
#endif

namespace isogrid::cc {
namespace {

/// No operand has more cells, nor does a double lose a bit of any.
constexpr int most_cells = 16 * 256;

struct Matrix {
  explicit Matrix(const Fragments& fragments) : rows(fragments.rows), cols(fragments.cols) {}

  double& operator()(int row, int col) { return cells[row * cols + col]; }
  const double& operator()(int row, int col) const { return cells[row * cols + col]; }

  int rows, cols;
  std::array<double, most_cells> cells;
};

/// Calls `visit(lane, cell, value)` for all the matrix's values.
template <class Visit>
void each_cell(const Fragments& fragments, Matrix& matrix, Visit visit) {
  const auto offset = [&](int lane, int cell) {
    const auto [row, col] = fragments.place_of(lane, cell);
    return row * matrix.cols + col;
  };
  const int next_lane = offset(1, 0), next_line = offset(4, 0);
  for (int cell = 0; cell < fragments.cells_of_lane(); ++cell) {
    double* const first = &matrix.cells[offset(0, cell)];
    for (int lane = 0; lane < warp_size; ++lane)
      visit(lane, cell, first[lane / 4 * next_line + lane % 4 * next_lane]);
  }
}

/// `decode` is given a word whose low bits are the cell.
template <class Decode>
void read_as(const Fragments& fragments, const WarpWord* words, Matrix& matrix, Decode decode) {
  const unsigned bits = bits_in(fragments.type);
  each_cell(fragments, matrix, [&](int lane, unsigned cell, double& value) {
    value = decode(words[cell * bits / 32][lane] >> (cell * bits % 32));
  });
}

void read(const Fragments& fragments, const WarpWord* words, Matrix& matrix) {
  using Word = std::uint32_t;
  const auto as = [&](auto decode) { read_as(fragments, words, matrix, decode); };
  const int spare = 32 - bits_in(fragments.type);
  switch (fragments.type) {
    case Cell::b1:
    case Cell::u4:
    case Cell::u8: as([=](Word word) { return word << spare >> spare; }); break;
    case Cell::s4:
    case Cell::s8:
    case Cell::s32: as([=](Word word) { return static_cast<int>(word << spare) >> spare; }); break;
    case Cell::e4m3: as([](Word word) { return from_small_float(SmallFloat::e4m3, word); }); break;
    case Cell::e5m2: as([](Word word) { return HalfFormat::widen(word << 8U); }); break;
    case Cell::f16: as([](Word word) { return HalfFormat::widen(word); }); break;
    case Cell::bf16: as([](Word word) { return BFloat16Format::widen(word); }); break;
    case Cell::tf32: as([](Word word) { return std::bit_cast<float>(word >> 13U << 13U); }); break;
    case Cell::f32: as([](Word word) { return std::bit_cast<float>(word); }); break;
    case Cell::f64:
      each_cell(fragments, matrix, [&](int lane, std::size_t cell, double& value) {
        value = std::bit_cast<double>(std::array{words[2 * cell][lane], words[2 * cell + 1][lane]});
      });
  }
}

/// Each value is one of the fragments' type, or an integer that wraps.
void write(const Fragments& fragments, Matrix& matrix, WarpWord* words) {
  each_cell(fragments, matrix, [&](int lane, std::size_t cell, double value) {
    if (fragments.type == Cell::f32) {
      words[cell][lane] = std::bit_cast<std::uint32_t>(canonical(static_cast<float>(value)));
    } else if (fragments.type == Cell::s32) {
      words[cell][lane] = static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
    } else if (fragments.type == Cell::f16) {
      const std::uint32_t bits = HalfFormat::nearest(static_cast<float>(value));
      words[cell / 2][lane] = cell % 2 == 0 ? bits : words[cell / 2][lane] | bits << 16U;
    } else {
      words[2 * cell][lane] = __double2loint(value);
      words[2 * cell + 1][lane] = __double2hiint(value);
    }
  });
}

ISOGRID_FOR_EACH_PROCESSOR void add_integers(const MatrixProduct& product, const Matrix& a, const Matrix& b,
                                             Matrix& sums) {
  for (int row = 0; row < sums.rows; ++row) {
    for (int k = 0; k < a.cols; ++k)
      for (int col = 0; col < sums.cols; ++col)
        sums(row, col) += product.xors ? std::abs(a(row, k) - b(k, col)) : a(row, k) * b(k, col);
    for (int col = 0; product.saturates && col < sums.cols; ++col)
      sums(row, col) = std::clamp<double>(sums(row, col), INT32_MIN, INT32_MAX);
  }
}

void add_doubles(const MatrixProduct& product, const Matrix& a, const Matrix& b, Matrix& sums) {
  for (int row = 0; row < sums.rows; ++row)
    for (int k = 0; k < a.cols; ++k)
      for (int col = 0; col < sums.cols; ++col)
        sums(row, col) = rounded(FloatOp::fma, product.rounding, a(row, k), b(k, col), sums(row, col));
}

// --- Floats

constexpr int columns_at_once = 8;
using Doubles = double __attribute__((vector_size(columns_at_once * sizeof(double))));
using Integers = std::int32_t __attribute__((vector_size(columns_at_once * sizeof(std::int32_t))));

double smallest_normal(Cell type) { return type < Cell::bf16 ? 0x1p-14 : FLT_MIN; }

/// The power of two that a number's exponent field stands for; 0 for a zero.
[[gnu::always_inline]] inline double unit_of(double x, double lowest) {
  constexpr std::uint64_t exponent_field = 0x7ff0'0000'0000'0000;
  return x == 0 ? 0
                : std::max(std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) & exponent_field), lowest);
}

/// A float's sum is cut, and a half's is rounded. A zero has no sign.
[[gnu::always_inline]] inline double as_result(double sum, Cell type) {
  if (type == Cell::f16)
    return from_small_float(SmallFloat::half,
                            to_small_float(SmallFloat::half, sum, Rounding::nearest, false)) +
           0.0;
  if (std::abs(sum) >= 0x1p128) return sum * HUGE_VAL;
  const auto nearest = static_cast<float>(sum);
  const std::uint32_t excess = std::abs(nearest) > std::abs(sum) ? 1 : 0;
  return std::bit_cast<float>(std::bit_cast<std::uint32_t>(nearest) - excess) + 0.0;
}

/// Some of a row's products, which are summed in one step.
struct Terms {
  std::array<int, 16> places;
  int count;
};

/// The terms and the earlier sum are lined up at the highest of their exponents, cut to 25 bits below it, and
/// added exactly. A product's exponent is the sum of its factors', even if it is 2 or more in those units.
class Step {
 public:
  /// For the columns from `first` on.
  [[gnu::always_inline]] Step(const MatrixProduct& product, const Terms& terms, const Matrix& b, int first)
      : terms_(terms), result_(product.d.type), lowest_factor_(smallest_normal(product.a.type)) {
    for (int term = 0; term < terms.count; ++term) {
      std::memcpy(&right_[term], &b(terms.places[term], first), sizeof(Doubles));
      for (int col = 0; col < columns_at_once; ++col)
        right_units_[term][col] = unit_of(right_[term][col], lowest_factor_);
    }
  }

  /// `left` is a row of A, and `sums` are that row's.
  [[gnu::always_inline]] void add(const double* left, double* sums) const {
    constexpr double kept = 0x1p25;
    const double lowest_unit = result_ == Cell::f16 ? 0x1p-21 : 0x1p-133;
    Doubles plain, unit;
    std::memcpy(&plain, sums, sizeof plain);
    for (int col = 0; col < columns_at_once; ++col)
      unit[col] = std::max(unit_of(plain[col], smallest_normal(result_)), lowest_unit);
    for (int term = 0; term < terms_.count; ++term) {
      const Doubles own = unit_of(left[terms_.places[term]], lowest_factor_) * right_units_[term];
      unit = own > unit ? own : unit;
    }

    const Doubles scale = kept / unit;
    Doubles cut = __builtin_convertvector(__builtin_convertvector(plain * scale, Integers), Doubles);
    for (int term = 0; term < terms_.count; ++term) {
      const Doubles exact = left[terms_.places[term]] * right_[term];
      cut += __builtin_convertvector(__builtin_convertvector(exact * scale, Integers), Doubles);
      plain += exact;
    }
    cut *= unit / kept;
    for (int col = 0; col < columns_at_once; ++col)
      sums[col] = std::isfinite(plain[col]) ? as_result(cut[col], result_) : plain[col];
  }

 private:
  std::array<Doubles, 16> right_, right_units_;
  const Terms& terms_;
  Cell result_;
  double lowest_factor_;
};

ISOGRID_FOR_EACH_PROCESSOR void add_step(const MatrixProduct& product, const Terms& terms, const Matrix& a,
                                         const Matrix& b, Matrix& sums) {
  for (int first = 0; first < sums.cols; first += columns_at_once) {
    const Step step{product, terms, b, first};
    for (int row = 0; row < sums.rows; ++row) step.add(&a(row, 0), &sums(row, first));
  }
}

void add_floats(const MatrixProduct& product, const Matrix& a, const Matrix& b, Matrix& sums) {
  for (int first = 0; first < a.cols; first += product.terms) {
    Terms terms{{}, product.terms};
    for (int term = 0; term < terms.count; ++term) terms.places[term] = first + term;
    add_step(product, terms, a, b, sums);
  }
}

/// These are multiplied as halves, in two steps that take pairs of terms in turn. C is added last.
void add_8_bit_floats(const MatrixProduct& product, const Matrix& a, const Matrix& b, Matrix& sums) {
  Matrix products{product.d};
  std::fill_n(products.cells.begin(), sums.rows * sums.cols, 0);
  for (const int first : {0, 2}) {
    Terms terms{{}, a.cols / 2};
    for (int term = 0; term < terms.count; ++term) terms.places[term] = first + term / 2 * 4 + term % 2;
    add_step(product, terms, a, b, products);
  }
  for (int at = 0; at < sums.rows * sums.cols; ++at)
    sums.cells[at] = static_cast<float>(sums.cells[at]) + static_cast<float>(products.cells[at]);
}

struct Registers {
  alignas(64) WarpWords of_warp[32];
};

}  // namespace

WarpWords* tensor_registers() noexcept { return thread_owned<Registers>().of_warp; }

void multiply(const MatrixProduct& product, WarpWord* words) noexcept {
  Matrix a{product.a}, b{product.b}, sums{product.c};
  read(product.a, words, a);
  read(product.b, words + product.a.words_of_lane(), b);
  read(product.c, words + product.a.words_of_lane() + product.b.words_of_lane(), sums);
  if (product.d.type == Cell::s32)
    add_integers(product, a, b, sums);
  else if (product.d.type == Cell::f64)
    add_doubles(product, a, b, sums);
  else if (bits_in(product.a.type) == 8)
    add_8_bit_floats(product, a, b, sums);
  else
    add_floats(product, a, b, sums);
  write(product.d, sums, words);
}

}  // namespace isogrid::cc
