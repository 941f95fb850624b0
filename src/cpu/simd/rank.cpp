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

template <class T, bool Largest>
HWY_FLATTEN void extreme_of(Taps taps, int count, std::byte* to) {
  store_vectors<T, T>(count, to, [=](auto d, Index i, auto& best) HWY_ATTR {
    each_vector(d, i, best, [&](auto& own, Index at) HWY_ATTR { own = load_as<T>(d, taps.first[0], at); });
    for (int tap = 1; tap < taps.count; ++tap) {
      const std::byte* const plane = taps.first[tap] + i * Index{sizeof(T)};
      each_vector(d, 0, best, [&](auto& own, Index at) HWY_ATTR {
        const auto values = load_as<T>(d, plane, at);
        own = pick<Largest>(own, values);
        if constexpr (std::same_as<T, float>) own = hn::IfThenElse(hn::IsNaN(values), values, own);
      });
    }
  });
}

template <bool Largest>
void extreme(const Taps& taps, int count, std::byte* to) {
  with_channel(taps.channel_bytes, [&]<class T>(T) HWY_ATTR { extreme_of<T, Largest>(taps, count, to); });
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

/// `median_of_nine`, which as device code cannot take this instruction set's vectors.
template <class T>
HWY_FLATTEN void median_of(const Taps& taps, int count, std::byte* to) {
  const auto planes = make_run<9>([&](int tap) { return plane_at(taps.first, tap); });
  store_each<T, T>(count, to, [&]<class D>(D d, Index i) HWY_ATTR {
    using V = hn::Vec<D>;
    const auto low = [](V a, V b) HWY_ATTR { return pick<false>(a, b); };
    const auto high = [](V a, V b) HWY_ATTR { return pick<true>(a, b); };
    const auto middle_of = [&](V a, V b, V c) HWY_ATTR { return high(low(a, b), low(high(a, b), c)); };
    V least[3], middle[3], largest[3];
    [[maybe_unused]] auto nans = hn::FirstN(d, 0);
    HWY_UNROLL(3)
    for (int row = 0; row < 3; ++row) {
      const V a = load_as<T>(d, planes[3 * row], i), b = load_as<T>(d, planes[3 * row + 1], i),
              c = load_as<T>(d, planes[3 * row + 2], i);
      least[row] = low(low(a, b), c);
      middle[row] = middle_of(a, b, c);
      largest[row] = high(high(a, b), c);
      if constexpr (std::same_as<T, float>) nans = hn::Or(nans, either_is_nan(b, c));
    }
    // A NaN that comes first stays: as its row's least value, and from the first row on to the median.
    if constexpr (std::same_as<T, float>) nans = hn::Or(nans, either_is_nan(least[1], least[2]));
    const V median =
        middle_of(high(high(least[0], least[1]), least[2]), middle_of(middle[0], middle[1], middle[2]),
                  low(low(largest[0], largest[1]), largest[2]));
    if constexpr (std::same_as<T, float>)
      return hn::IfThenElse(nans, hn::Set(d, std::numeric_limits<T>::quiet_NaN()), median);
    else
      return median;
  });
}

void median(const Taps& taps, int count, std::byte* to) {
  with_channel(taps.channel_bytes, [&]<class T>(T) HWY_ATTR { median_of<T>(taps, count, to); });
}

constexpr RankRoutines routines{
    .least = extreme<false>,
    .largest = extreme<true>,
    .median = median,
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::RankRoutines& isogrid::detail::rank_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
