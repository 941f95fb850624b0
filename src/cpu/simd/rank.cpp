// Highway includes this file again for each instruction set.
#include "cpu/simd/rank.hpp"

#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/rank.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

/// The earlier, unless the later beats it. A NaN beats nothing, and is beaten by nothing.
template <bool Largest, class V>
HWY_INLINE V pick(V earlier, V later) {
#ifndef ISOGRID_X86
  if constexpr (std::same_as<hn::TFromV<V>, float>)
    return hn::IfThenElse(Largest ? hn::Gt(later, earlier) : hn::Lt(later, earlier), later, earlier);
#endif
  return Largest ? hn::Max(later, earlier) : hn::Min(later, earlier);
}

/// The same, but a NaN stays from either side.
template <bool Largest, class V>
HWY_INLINE V extreme_of(V earlier, V later) {
  if constexpr (std::same_as<hn::TFromV<V>, float>)
    return hn::IfThenElse(hn::IsNaN(later), later, pick<Largest>(earlier, later));
  else
    return pick<Largest>(earlier, later);
}

/// Of taps `first` to `end - 1`.
template <bool Largest, class D, int N>
HWY_INLINE void find_extremes(D d, Planes taps, int first, int end, Index i, hn::Vec<D> (&best)[N]) {
  using T = hn::TFromD<D>;
  each_vector(d, i, best, [&](auto& own, Index at) HWY_ATTR { own = load_as<T>(d, taps[first], at); });
  for (int tap = first + 1; tap < end; ++tap) {
    const std::byte* const plane = taps[tap] + i * Index{sizeof(T)};
    each_vector(d, 0, best, [&](auto& own, Index at) HWY_ATTR {
      own = extreme_of<Largest>(own, load_as<T>(d, plane, at));
    });
  }
}

template <bool Largest>
HWY_FLATTEN void extremes(const Taps& all, int count, std::byte* to) {
  with_channel(all.channel_bytes, [&, taps = all]<class T>(T) HWY_ATTR {
    store_vectors<T, T, 6>(count, to, [=](auto d, Index i, auto& best) HWY_ATTR {
      find_extremes<Largest>(d, taps.first, 0, taps.count, i, best);
    });
  });
}

template <bool Largest>
HWY_FLATTEN void extremes_of_two_rows(const Taps& all, int count, std::byte* upper, std::byte* lower) {
  with_channel(all.channel_bytes, [&, taps = all]<class T>(T) HWY_ATTR {
    const std::byte *const top = taps.first[0], *const bottom = taps.first[taps.count - 1];
    store_vectors<T, T, 6>(count, upper, [=](auto d, Index i, auto& best) HWY_ATTR {
      find_extremes<Largest>(d, taps.first, 1, taps.count - 1, i, best);
      each_vector(d, i, best, [&](auto& own, Index at) HWY_ATTR {
        store_as<T>(d, extreme_of<Largest>(own, load_as<T>(d, bottom, at)), lower, at);
        own = extreme_of<Largest>(load_as<T>(d, top, at), own);
      });
    });
  });
}

template <class V>
HWY_INLINE auto either_is_nan(V a, V b) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (sizeof(V) == 32)
    return hn::MaskFromVec(V{_mm256_cmp_ps(a.raw, b.raw, _CMP_UNORD_Q)});
  else
#elif defined(ISOGRID_X86)
  if constexpr (sizeof(V) == 64)
    return hn::Mask<Floats>{_mm512_cmp_ps_mask(a.raw, b.raw, _CMP_UNORD_Q)};
  else
#endif
    return hn::Or(hn::IsNaN(a), hn::IsNaN(b));
}

/// `MedianOfNine`, which as device code cannot take this instruction set's vectors. Its rows are sorted
/// apart, so that two windows can share them.
template <class D>
struct SortedRow {
  using V = hn::Vec<D>;
  static constexpr bool has_nans = std::same_as<hn::TFromD<D>, float>;

  V least, middle, largest;
  hn::Mask<D> nans;  ///< Among its last two values. A first one is its least.

  HWY_INLINE SortedRow(D d, const std::byte* const* taps, Index i) : nans{hn::FirstN(d, 0)} {
    using T = hn::TFromD<D>;
    const V a = load_as<T>(d, taps[0], i), b = load_as<T>(d, taps[1], i), c = load_as<T>(d, taps[2], i);
    const V lower = pick<false>(a, b), higher = pick<true>(a, b);
    least = pick<false>(lower, c);
    middle = pick<true>(lower, pick<false>(higher, c));
    largest = pick<true>(higher, c);
    if constexpr (has_nans) nans = either_is_nan(b, c);
  }

  HWY_INLINE static V middle_of(V a, V b, V c) {
    return pick<true>(pick<false>(a, b), pick<false>(pick<true>(a, b), c));
  }

  HWY_INLINE static V median(const SortedRow& a, const SortedRow& b, const SortedRow& c) {
    const V found =
        middle_of(pick<true>(pick<true>(a.least, b.least), c.least), middle_of(a.middle, b.middle, c.middle),
                  pick<false>(pick<false>(a.largest, b.largest), c.largest));
    // A NaN that is the first row's least value stays all the way.
    if constexpr (has_nans)
      return hn::IfThenElse(hn::Or(hn::Or(a.nans, b.nans), hn::Or(c.nans, either_is_nan(b.least, c.least))),
                            hn::Set(D{}, std::numeric_limits<float>::quiet_NaN()), found);
    else
      return found;
  }
};

template <int Rows>
HWY_FLATTEN void medians(const Taps& taps, int count, std::byte* upper, [[maybe_unused]] std::byte* lower) {
  const auto planes = make_run<3 * (Rows + 2)>([&](int tap) { return plane_at(taps.first, tap); });
  with_channel(taps.channel_bytes, [&]<class T>(T) HWY_ATTR {
    store_vectors<T, T, 1>(count, upper, [&]<class D>(D d, Index i, hn::Vec<D>(&median)[1]) HWY_ATTR {
      const SortedRow<D> top{d, &planes[0], i}, middle{d, &planes[3], i}, bottom{d, &planes[6], i};
      median[0] = SortedRow<D>::median(top, middle, bottom);
      if constexpr (Rows == 2)
        store_as<T>(d, SortedRow<D>::median(middle, bottom, {d, &planes[9], i}), lower, i);
    });
  });
}

void medians_of_one_row(const Taps& taps, int count, std::byte* to) { medians<1>(taps, count, to, nullptr); }

constexpr RankRoutines routines{
    .least = {extremes<false>, extremes_of_two_rows<false>},
    .largest = {extremes<true>, extremes_of_two_rows<true>},
    .median = {medians_of_one_row, medians<2>},
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::RankRoutines& isogrid::detail::rank_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
