// Highway includes this file again for each instruction set.
#include "cpu/simd/resample.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "isogrid/steps/geometry/pillow_definition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/resample.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

/// What a vector of such weights is applied to.
template <class D>
using TapOf = std::conditional_t<std::same_as<hn::TFromD<D>, float>, float, std::uint8_t>;

template <class D>
HWY_INLINE hn::Vec<D> add_weighted(D d, hn::Vec<D> sum, hn::Vec<D> taps, hn::Vec<D> weights) {
  if constexpr (std::same_as<TapOf<D>, float>)
    return fused(d, weights, taps, sum);
  else
    return hn::Add(hn::Mul(weights, taps), sum);
}

/// The result of a sum. One of ints has yet to be saturated.
template <class D>
HWY_INLINE hn::Vec<D> finished([[maybe_unused]] D d, hn::Vec<D> sum) {
  if constexpr (std::same_as<TapOf<D>, float>)
    return sum;
  else
    return hn::ShiftRight<pillow_fraction_bits>(hn::Add(sum, hn::Set(d, 1 << (pillow_fraction_bits - 1))));
}

#if ISOGRID_FUSED_VECTORS

/// The taps at those places of one vector's length, or of two.
template <int Spanned, class D>
HWY_INLINE hn::Vec<D> permuted(D d, const std::byte* taps, hn::Vec<Ints> places) {
  const auto low = load_as<TapOf<D>>(d, taps, 0);
  if constexpr (Spanned == 1) return hn::TableLookupLanes(low, hn::IndicesFromVec(d, places));
  const auto high = load_as<TapOf<D>>(d, taps, lanes);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return hn::BitCast(d, hn::Vec<Floats>{_mm512_permutex2var_ps(hn::BitCast(Floats{}, low).raw, places.raw,
                                                               hn::BitCast(Floats{}, high).raw)});
#else
  const auto within = hn::IndicesFromVec(d, places & hn::Set(Ints{}, lanes - 1));
  return hn::IfThenElse(hn::RebindMask(d, places < hn::Set(Ints{}, lanes)), hn::TableLookupLanes(low, within),
                        hn::TableLookupLanes(high, within));
#endif
}

template <class Weight>
void prepare(RowWindows<Weight>& row) {
  const int channels = row.channels, values = static_cast<int>(row.windows.size()) * channels;
  // The last vector repeats the last value.
  const auto each_lane = [&](int first, const auto& visit) {
    for (int lane = 0, pixel = first / channels, c = first % channels; lane < lanes; ++lane) {
      visit(lane, pixel, row.windows[pixel].first * channels + c);
      if (first + lane + 1 < values && ++c == channels) c = 0, ++pixel;
    }
  };
  int span = 0;
  for (int first = 0; first < values; first += lanes) {
    int lowest = std::numeric_limits<int>::max(), highest = 0;
    each_lane(first,
              [&](int, int, int place) { lowest = min(lowest, place), highest = max(highest, place); });
    span = max(span, highest + 1 - lowest);
    if (span > 2 * lanes) return;
    row.starts.push_back(lowest);
  }
  row.vectors_spanned = divide_up(span, lanes);
  row.shortest = std::ranges::min(row.windows, {}, &RowWindows<Weight>::Window::length).length;
  const int headers = row.shortest < row.longest ? 2 : 1, weights = row.blends ? 1 : row.longest;
  row.table.resize(row.starts.size() * (headers + weights) * lanes);
  for (int vector = 0; vector < std::ssize(row.starts); ++vector)
    each_lane(vector * lanes, [&](int lane, int pixel, int place) {
      std::uint32_t* const own = &row.table[vector * (headers + weights) * lanes + lane];
      own[0] = place - row.starts[vector];
      if (headers == 2) own[lanes] = row.windows[pixel].length;
      for (int k = 0; k < weights; ++k)
        own[(headers + k) * lanes] = bit_cast<std::uint32_t>(row.weights[pixel * row.longest + k]);
    });
}

/// A lane for each value. The next tap of all lies a pixel further on, so all taps share one permutation.
template <int Spanned, bool Blends, class Weight>
void across_by_permutes(const RowWindows<Weight>& row, const std::byte* from, std::byte* to) {
  const hn::ScalableTag<Weight> d;
  using Tap = TapOf<hn::ScalableTag<Weight>>;
  const Index step = row.channels * Index{sizeof(Tap)};
  const int shortest = row.shortest, longest = row.longest;
  const auto* entry = reinterpret_cast<const std::byte*>(row.table.data());
  const auto next = [&] { return std::exchange(entry, entry + lanes * sizeof(Weight)); };
  for (const Index start : row.starts) {
    const std::byte* tap = from + start * Index{sizeof(Tap)};
    const auto places = load_as<std::int32_t>(Ints{}, next(), 0);
    auto sum = hn::Zero(d);
    if constexpr (Blends) {
      sum = lerp(d, permuted<Spanned>(d, tap, places), permuted<Spanned>(d, tap + step, places),
                 load_as<float>(d, next(), 0));
    } else {
      const std::byte* const lengths = shortest < longest ? next() : nullptr;
      const auto added = [&]() HWY_ATTR {
        return add_weighted(d, sum, permuted<Spanned>(d, tap, places), load_as<Weight>(d, next(), 0));
      };
      // For floats a weight of 0 would not do for a window that has ended: the value there may be a NaN.
      const int unmasked = std::same_as<Weight, float> ? shortest : longest;
      for (int k = 0; k < unmasked; ++k, tap += step) sum = added();
      for (int k = unmasked; k < longest; ++k, tap += step)
        sum = hn::IfThenElse(
            hn::RebindMask(d, load_as<std::int32_t>(Ints{}, lengths, 0) > hn::Set(Ints{}, k)), added(), sum);
    }
    store_as<Tap>(d, finished(d, sum), std::exchange(to, to + lanes * sizeof(Tap)), 0);
  }
}

#else

template <class Weight>
void prepare(RowWindows<Weight>&) {}

#endif

/// A lane for each channel. `Together` pixels take turns, which hides the latency of their sums.
template <int Together, class D>
HWY_INLINE void sum_pixels(D d, const RowWindows<hn::TFromD<D>>& row, Index pixel, const std::byte* from,
                           std::byte* to) {
  using Tap = TapOf<D>;
  const Index channels = row.channels, longest = row.longest;
  const auto windows = make_run<Together>([&](int i) { return row.windows[pixel + i]; });
  const auto weights = make_run<Together>([&](int i) { return &row.weights[(pixel + i) * longest]; });
  int shared = windows[0].length;
  for (const auto& window : windows.values) shared = min(shared, window.length);
  for (Index c = 0; c < channels; c += width_of<D>) {
    hn::Vec<D> sums[Together];
    const auto taps =
        make_run<Together>([&](int i) { return from + (windows[i].first * channels + c) * sizeof(Tap); });
    const auto add = [&](int i, Index k) HWY_ATTR {
      sums[i] = add_weighted(d, sums[i], load_as<Tap>(d, taps[i], k * channels), hn::Set(d, weights[i][k]));
    };
    HWY_UNROLL(4)
    for (int i = 0; i < Together; ++i) sums[i] = hn::Zero(d);
    for (int k = 0; k < shared; ++k) {
      HWY_UNROLL(4)
      for (int i = 0; i < Together; ++i) add(i, k);
    }
    HWY_UNROLL(4)
    for (int i = 0; i < Together; ++i) {
      for (int k = shared; k < windows[i].length; ++k) add(i, k);
      store_as<Tap>(d, finished(d, sums[i]), to, (pixel + i) * channels + c);
    }
  }
}

template <class D>
HWY_FLATTEN void across_by_pixels(D d, const RowWindows<hn::TFromD<D>>& row, const std::byte* from,
                                  std::byte* to) {
  const Index count = std::ssize(row.windows);
  Index pixel = 0;
  if constexpr (std::same_as<TapOf<D>, float>) {
    for (const Index channels = row.channels; row.blends && pixel < count; ++pixel)
      for (Index c = 0, left = row.windows[pixel].first * channels; c < channels; c += width_of<D>)
        store_as<float>(
            d,
            lerp(d, load_as<float>(d, from, left + c), load_as<float>(d, from, left + channels + c),
                 hn::Set(d, row.weights[2 * pixel])),
            to, pixel * channels + c);
  }
  for (; pixel + 4 <= count; pixel += 4) sum_pixels<4>(d, row, pixel, from, to);
  for (; pixel < count; ++pixel) sum_pixels<1>(d, row, pixel, from, to);
}

template <class Weight>
void across(const RowWindows<Weight>& row, const std::byte* from, std::byte* to) {
#if ISOGRID_FUSED_VECTORS
  constexpr bool may_blend = std::same_as<Weight, float>;
  static constexpr std::array forms{
      across_by_permutes<1, false, Weight>, across_by_permutes<1, may_blend, Weight>,
      across_by_permutes<2, false, Weight>, across_by_permutes<2, may_blend, Weight>};
  if (row.vectors_spanned > 0) {
    forms[2 * (row.vectors_spanned - 1) + (row.blends ? 1 : 0)](row, from, to);
    return;
  }
#endif
  if (row.channels == 1)
    across_by_pixels(hn::CappedTag<Weight, 1>{}, row, from, to);
  else
    across_by_pixels(hn::CappedTag<Weight, 4>{}, row, from, to);
}

HWY_FLATTEN void sum_bytes(const Taps& rows, const int* weights, int count, std::byte* to) {
  store_vectors<std::uint8_t, int>(count, to, [&](auto d, Index i, auto& sums) HWY_ATTR {
    each_vector(d, i, sums, [&](auto& sum, Index) HWY_ATTR { sum = hn::Zero(d); });
    for (int k = 0; k < rows.count; ++k)
      each_vector(d, i, sums, [&](auto& sum, Index at) HWY_ATTR {
        sum = add_weighted(d, sum, load_as<std::uint8_t>(d, rows.first[k], at), hn::Set(d, weights[k]));
      });
    each_vector(d, i, sums, [&](auto& sum, Index) HWY_ATTR { sum = finished(d, sum); });
  });
}

void blend(const std::byte* upper, const std::byte* lower, float weight, int count, Destination to) {
  with_channel(to.channel_bytes, [&]<class Out>(Out) HWY_ATTR {
    store_each<Out, float>(count, to.first, [=](auto d, Index i) HWY_ATTR {
      return lerp(d, load_as<float>(d, upper, i), load_as<float>(d, lower, i), hn::Set(d, weight));
    });
  });
}

#if ISOGRID_FUSED_VECTORS

/// A `Pair` of values is one lane.
template <class T, class Pair>
HWY_FLATTEN void halve_integers(const std::byte* upper, const std::byte* lower, int count, std::byte* to) {
  store_each<T, Pair>(count, to, [=](auto d, Index i) HWY_ATTR {
    const auto sum_of = [&](const std::byte* row) HWY_ATTR {
      const auto pairs = load_as<Pair>(d, row, i);
      return (pairs & hn::Set(d, std::numeric_limits<T>::max())) + hn::ShiftRight<8 * sizeof(T)>(pairs);
    };
    return rounded_shift(d, sum_of(upper) + sum_of(lower), 2);
  });
}

template <bool Blends>
HWY_FLATTEN void halve_floats(const std::byte* upper, const std::byte* lower, int count, std::byte* to) {
  store_each<float, float>(count, to, [=]<class D>(D d, Index i) HWY_ATTR {
    const auto half = hn::Set(d, 0.5f);
    const auto mean = [&](auto a, auto b) HWY_ATTR {
      return Blends ? lerp(d, a, b, half) : hn::MulAdd(half, b, hn::MulAdd(half, a, hn::Zero(d)));
    };
    const auto mean_of_pairs = [&](auto low, auto high) HWY_ATTR {
      if constexpr (width_of<D> == 1)
        return mean(low, high);
      else
        return mean(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
    };
    const auto at = [&](const std::byte* row, int k)
                        HWY_ATTR { return load_as<float>(d, row, 2 * i + k * width_of<D>); };
    if constexpr (Blends)
      return mean(mean_of_pairs(at(upper, 0), at(upper, 1)), mean_of_pairs(at(lower, 0), at(lower, 1)));
    return mean_of_pairs(mean(at(upper, 0), at(lower, 0)), mean(at(upper, 1), at(lower, 1)));
  });
}

void halve(const Taps& rows, bool blends, int count, std::byte* to) {
  auto form = blends ? halve_floats<true> : halve_floats<false>;
  if (rows.channel_bytes == 1) form = halve_integers<std::uint8_t, std::uint16_t>;
  if (rows.channel_bytes == 2) form = halve_integers<std::uint16_t, std::uint32_t>;
  form(rows.first[0], rows.first[1], count, to);
}

#endif

constexpr ResampleRoutines routines{
    .floats = {prepare<float>, across<float>},
    .bytes = {prepare<int>, across<int>},
    .sum_bytes = sum_bytes,
    .blend = blend,
    .halve = ISOGRID_IF_FUSED(halve),
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::ResampleRoutines& isogrid::detail::resample_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
