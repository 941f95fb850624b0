#pragma once

// What follows an instruction's name: its types, and all that varies its work.

#include <type_traits>

#include "isogrid_cc/device/rounding.h"

namespace isogrid::cc::ptx {

namespace dot {

// clang-format off
/// The functions below count on the order of the types, the spaces and the shapes.
enum Modifier {
  pred, b1, b8, b16, b32, b64, b128, u2, u4, u8, u16, u32, u64, u16x2,
  s2, s4, s8, s16, s32, s64, s16x2,
  e4m3, e5m2, e4m3x2, e5m2x2, f16, f16x2, bf16, bf16x2, tf32, f32, f64,
  none,
  global, local, const_, param, shared, shared_cta, shared_cluster,
  m8n8k4, m8n8k16, m8n8k32, m8n8k128, m16n8k4, m16n8k8, m16n8k16, m16n8k32, m16n8k64, m16n8k128, m16n8k256,
  rn, rz, rm, rp, rna, rni, rzi, rmi, rpi, ftz, sat, satfinite, relu, approx, full, NaN, xorsign, abs,
  hi, lo, wide, cc, l, r, clamp, wrap, shiftamt, f4e, b4e, rc8, ecl, ecr, rc16, po, shr7, shr15,
  eq, ne, lt, le, gt, ge, ls, hs, equ, neu, ltu, leu, gtu, geu, num, nan,
  finite, infinite, number, notanumber, normal, subnormal,
  add, min, max, and_, or_, xor_, inc, dec, cas, exch, popc,
  v2, v4, v8, to, volatile_, cg, cv, relaxed, acquire, release, acq_rel, sc, cta, cluster, gpu, gl, sys,
  fractional, range, cvt, L2,
  sync, arrive, up, down, bfly, idx, all, any, uni, ballot, row, col, m8n8, x1, x2, x4, trans,
  noinc, noComplete, expect_tx, parity, bulk_group, read, multicast_cluster, mbarrier_complete_tx_bytes,
};
// clang-format on

}  // namespace dot

using dot::Modifier;

constexpr bool is_float(Modifier type) { return type >= dot::e4m3 && type <= dot::f64; }
constexpr bool is_signed(Modifier type) { return type >= dot::s2 && type <= dot::s16x2; }
constexpr bool is_shared_space(Modifier space) {
  return space >= dot::shared && space <= dot::shared_cluster;
}

/// What a pair holds two of. Any other type is its own element.
constexpr Modifier element_of(Modifier type) {
  switch (type) {
    case dot::u16x2: return dot::u16;
    case dot::s16x2: return dot::s16;
    case dot::e4m3x2: return dot::e4m3;
    case dot::e5m2x2: return dot::e5m2;
    case dot::f16x2: return dot::f16;
    case dot::bf16x2: return dot::bf16;
    default: return type;
  }
}

constexpr bool is_pair(Modifier type) { return element_of(type) != type; }

/// In bits.
constexpr int width_of(Modifier type) {
  constexpr int widths[] = {1,  1,  8,  16, 32, 64, 128, 2,  4,  8,  16, 32, 64, 32, 2,  4, 8,
                            16, 32, 64, 32, 8,  8,  16,  16, 16, 32, 16, 32, 32, 32, 64, 32};
  return widths[type];
}

/// The `nth` of those from `first` to `last`, or `dot::none`.
template <Modifier... list>
constexpr Modifier nth_among(int nth, Modifier first, Modifier last) {
  const Modifier all[] = {list..., dot::none};
  for (const Modifier one : all)
    if (one >= first && one <= last && nth-- == 0) return one;
  return dot::none;
}

template <Modifier... list>
struct Modifiers {
  static constexpr bool has(Modifier wanted) { return ((list == wanted) || ...); }

  static constexpr Modifier nth_type(int nth) { return nth_among<list...>(nth, dot::pred, dot::f64); }
  static constexpr Modifier nth_space(int nth) {
    return nth_among<list...>(nth, dot::global, dot::shared_cluster);
  }

  static constexpr Modifier nth_layout(int nth) { return nth_among<list...>(nth, dot::row, dot::col); }

  static constexpr Modifier type = nth_type(0), element = element_of(type), space = nth_space(0);
  static constexpr Modifier shape = nth_among<list...>(0, dot::m8n8k4, dot::m16n8k256);
  static constexpr int width = width_of(element);
  static constexpr int length = has(dot::v2) ? 2 : (has(dot::v4) ? 4 : (has(dot::v8) ? 8 : 1));

  static constexpr Rounding rounding =
      has(dot::rz) || has(dot::rzi)
          ? Rounding::zero
          : (has(dot::rp) || has(dot::rpi)
                 ? Rounding::up
                 : (has(dot::rm) || has(dot::rmi) ? Rounding::down : Rounding::nearest));
};

}  // namespace isogrid::cc::ptx
