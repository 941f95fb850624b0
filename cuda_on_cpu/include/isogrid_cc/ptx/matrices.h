#pragma once

// The instructions of tensor cores.

#include "isogrid_cc/device/tensor_cores.h"
#include "isogrid_cc/ptx/memory.h"

namespace isogrid::cc::ptx {

constexpr Cell cell_of(Modifier type) {
  constexpr Modifier types[] = {dot::b1,  dot::s4,   dot::u4,   dot::s8,  dot::u8,  dot::e4m3, dot::e5m2,
                                dot::f16, dot::bf16, dot::tf32, dot::f32, dot::s32, dot::f64};
  int index = 0;
  while (types[index] != type) ++index;
  return static_cast<Cell>(index);
}

template <class Form>
constexpr MatrixProduct product_of() {
  constexpr int depths[] = {4, 16, 32, 128, 4, 8, 16, 32, 64, 128, 256};
  MatrixProduct product = matrix_product(
      Form::shape < dot::m16n8k4 ? 8 : 16, 8, depths[Form::shape - dot::m8n8k4], cell_of(Form::nth_type(0)),
      cell_of(Form::nth_type(1)), cell_of(Form::nth_type(2)), cell_of(Form::nth_type(3)));
  product.saturates = Form::has(dot::satfinite);
  product.xors = Form::has(dot::xor_);
  product.rounding = Form::rounding;
  return product;
}

template <class Form, class Left, class Right, class Sum>
auto product_of_warp(Left a, Right b, Sum c, Site site) {
  static constexpr MatrixProduct product = product_of<Form>();
  using Own = Unsigned<Form::type == dot::f64 ? 64 : 32>;
  constexpr int words_in_one = sizeof(Own) / 4, results = product.d.words_of_lane() / words_in_one;
  constexpr int of_a = LengthOf<Left>::value, of_b = LengthOf<Right>::value, of_c = LengthOf<Sum>::value;
  static_assert((of_a + of_b + of_c) * words_in_one == product.operand_words(),
                "isogrid-cc: this mma has the wrong number of registers for its shape");

  Own own[of_a + of_b + of_c];
  repeat<of_a>([&](int at) { own[at] = static_cast<Own>(element(a, at)); });
  repeat<of_b>([&](int at) { own[of_a + at] = static_cast<Own>(element(b, at)); });
  repeat<of_c>([&](int at) { own[of_a + of_b + at] = static_cast<Own>(element(c, at)); });
  multiply_in_warp<product.operand_words(), product.d.words_of_lane()>(
      product, reinterpret_cast<std::uint32_t*>(own), site);
  return generate<results>([&](int at) { return own[at]; });
}

/// Volta's shape, which an H100 computes with ordinary arithmetic. Lanes 0 to 3 and 16 to 19 share one
/// product of 8 by 4 and 4 by 8 halves, as does each next four.
template <class Form>
struct QuadPair {
  /// A lane holds four of a factor's halves: either a line's terms, or one term of four lines.
  ISOGRID_INLINE float factor(Vector<2> own, bool holds_line, unsigned line, unsigned term) const {
    const unsigned source = (lane_id() & 12) + line / 4 * 16 + (holds_line ? line % 4 : term);
    const std::uint32_t low = shuffle(~0U, as<dot::b32>(own.at[0]), source, site);
    const Bits four = joined(low, shuffle(~0U, as<dot::b32>(own.at[1]), source, site));
    return decoded<dot::f16>(four >> 16 * (holds_line ? term : line % 4));
  }

  template <class Sum>
  ISOGRID_INLINE float cell(Vector<2> a, Vector<2> b, Sum c, unsigned index) const {
    constexpr bool is_wide = Form::type == dot::f32;
    static_assert(Form::type == Form::nth_type(3),
                  "isogrid-cc: an mma of m8n8k4 must keep the type of its sum");
    const unsigned lane = lane_id(), row = lane / 16 * 4 + (is_wide ? (lane & 1) + (index & 2) : lane % 4);
    const unsigned col = is_wide ? (index & 5) + (lane & 2) : index;
    constexpr bool a_by_rows = Form::nth_layout(0) == dot::row,
                   b_by_columns = Form::nth_layout(1) == dot::col;
    float sum = is_wide ? 0.0F : -0.0F;
    for (unsigned term = 0; term < 4; ++term) {
      const float left = factor(a, a_by_rows, row, term);
      sum = fused(left, factor(b, b_by_columns, col, term), sum);
    }
    return sum + decoded<Form::type>(is_wide ? element(c, index) : element(c, index / 2) >> index % 2 * 16);
  }

  Site site;
};

template <class Form, class Left, class Right, class Sum>
auto mma(Left a, Right b, Sum c, ISOGRID_CC_SITE) {
  if constexpr (Form::shape != dot::m8n8k4 || Form::type == dot::f64) {
    return product_of_warp<Form>(a, b, c, site);
  } else {
    const auto cell = [&](int index) { return result<Form>(QuadPair<Form>{site}.cell(a, b, c, index)); };
    return generate<LengthOf<Sum>::value>([&](int at) {
      const Bits first = cell(Form::type == dot::f32 ? at : 2 * at);
      return Form::type == dot::f32 ? first : first | cell(2 * at + 1) << 16;
    });
  }
}

// --- Matrices of 8 by 8 halves, of which a lane holds two that are side by side

template <class Form>
struct Matrices {
  static constexpr int count = Form::has(dot::x4) ? 4 : (Form::has(dot::x2) ? 2 : 1);

  /// Eight lanes in a row give the addresses of one matrix's rows.
  template <class T>
  ISOGRID_INLINE T* row(int matrix, unsigned number) const {
    const auto own = static_cast<std::uint32_t>(address_of<dot::shared>(pointer<Form::space>(address)));
    char* const first = pointer<dot::shared>(shuffle(~0U, own, 8 * matrix + number, site));
    return static_cast<T*>(__builtin_assume_aligned(first, 16));
  }

  ISOGRID_INLINE std::uint32_t& pair(int matrix) const {
    return row<std::uint32_t>(matrix, lane_id() / 4)[lane_id() % 4];
  }
  ISOGRID_INLINE std::uint16_t& transposed(int matrix, unsigned half) const {
    return row<std::uint16_t>(matrix, lane_id() % 4 * 2 + half)[lane_id() / 4];
  }

  Bits address;
  Site site;
};

// The warp makes these accesses as one, so they are ordered with those of all its lanes.

template <class Form>
auto ldmatrix(Bits address, ISOGRID_CC_SITE) {
  const Matrices<Form> matrices{address, site};
  sync_lanes(~0U, site);
  const auto words = generate<Matrices<Form>::count>([&](int at) -> std::uint32_t {
    if (!Form::has(dot::trans)) return matrices.pair(at);
    const std::uint32_t low = matrices.transposed(at, 0);
    return low | matrices.transposed(at, 1) << 16;
  });
  sync_lanes(~0U, site);
  return words;
}

template <class Form, class Source>
void stmatrix(Bits address, Source words, ISOGRID_CC_SITE) {
  const Matrices<Form> matrices{address, site};
  sync_lanes(~0U, site);
  repeat<Matrices<Form>::count>([&](int at) {
    if (Form::has(dot::trans))
      repeat<2>(
          [&](int half) { matrices.transposed(at, half) = as<dot::b16>(element(words, at) >> 16 * half); });
    else
      matrices.pair(at) = as<dot::b32>(element(words, at));
  });
  sync_lanes(~0U, site);
}

template <class Form>
Bits movmatrix(Bits word, ISOGRID_CC_SITE) {
  const unsigned col = lane_id() / 4;
  const auto from_row = [&](unsigned row) -> Bits {
    return as<dot::b16>(shuffle(~0U, as<dot::b32>(word), row * 4 + col / 2, site) >> col % 2 * 16);
  };
  const Bits low = from_row(lane_id() % 4 * 2);
  return low | from_row(lane_id() % 4 * 2 + 1) << 16;
}

}  // namespace isogrid::cc::ptx
