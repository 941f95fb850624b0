// Highway includes this file again for each instruction set.
#include "cpu/simd/resample.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/resample.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

#if ISOGRID_FUSED_VECTORS

/// The floats at those places of one vector's length, or of two.
template <int Spanned>
HWY_INLINE hn::Vec<Floats> permuted(const std::byte* floats, hn::Vec<Ints> places) {
  const Floats d;
  const auto low = load_as<float>(d, floats, 0);
  if constexpr (Spanned == 1) return hn::TableLookupLanes(low, hn::IndicesFromVec(d, places));
  const auto high = load_as<float>(d, floats, lanes);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return {_mm512_permutex2var_ps(low.raw, places.raw, high.raw)};
#else
  const auto within = hn::IndicesFromVec(d, places & hn::Set(Ints{}, lanes - 1));
  return hn::IfThenElse(hn::RebindMask(d, places < hn::Set(Ints{}, lanes)), hn::TableLookupLanes(low, within),
                        hn::TableLookupLanes(high, within));
#endif
}

void prepare(RowWindows& row) {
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
  row.shortest = std::ranges::min(row.windows, {}, &RowWindows::Window::length).length;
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
template <int Spanned, bool Blends>
void across_by_permutes(const RowWindows& row, const std::byte* floats, std::byte* to) {
  const Floats d;
  const Index step = row.channels * Index{sizeof(float)};
  const int shortest = row.shortest, longest = row.longest;
  const auto* entry = reinterpret_cast<const std::byte*>(row.table.data());
  const auto next = [&] { return std::exchange(entry, entry + lanes * sizeof(float)); };
  for (const Index start : row.starts) {
    const std::byte* tap = floats + start * Index{sizeof(float)};
    const auto places = load_as<std::int32_t>(Ints{}, next(), 0);
    auto sum = hn::Zero(d);
    if constexpr (Blends) {
      sum = lerp(d, permuted<Spanned>(tap, places), permuted<Spanned>(tap + step, places),
                 load_as<float>(d, next(), 0));
    } else {
      const std::byte* const lengths = shortest < longest ? next() : nullptr;
      for (int k = 0; k < shortest; ++k, tap += step)
        sum = hn::MulAdd(load_as<float>(d, next(), 0), permuted<Spanned>(tap, places), sum);
      // A weight of 0 would not do for a window that has ended: the value there may be a NaN.
      for (int k = shortest; k < longest; ++k, tap += step)
        sum = hn::IfThenElse(
            hn::RebindMask(d, load_as<std::int32_t>(Ints{}, lengths, 0) > hn::Set(Ints{}, k)),
            hn::MulAdd(load_as<float>(d, next(), 0), permuted<Spanned>(tap, places), sum), sum);
    }
    store_as<float>(d, sum, std::exchange(to, to + lanes * sizeof(float)), 0);
  }
}

#else

void prepare(RowWindows&) {}

#endif

/// A lane for each channel. `Together` pixels take turns, which hides the latency of their sums.
template <int Together, class D>
HWY_INLINE void sum_pixels(D d, const RowWindows& row, Index pixel, const std::byte* floats, std::byte* to) {
  const Index channels = row.channels, longest = row.longest;
  const auto windows = make_run<Together>([&](int i) { return row.windows[pixel + i]; });
  const auto weights = make_run<Together>([&](int i) { return &row.weights[(pixel + i) * longest]; });
  int shared = windows[0].length;
  for (const RowWindows::Window& window : windows.values) shared = min(shared, window.length);
  for (Index c = 0; c < channels; c += width_of<D>) {
    hn::Vec<D> sums[Together];
    const auto taps =
        make_run<Together>([&](int i) { return floats + (windows[i].first * channels + c) * sizeof(float); });
    const auto add = [&](int i, Index k) HWY_ATTR {
      sums[i] = fused(d, hn::Set(d, weights[i][k]), load_as<float>(d, taps[i], k * channels), sums[i]);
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
      store_as<float>(d, sums[i], to, (pixel + i) * channels + c);
    }
  }
}

template <class D>
HWY_FLATTEN void across_by_pixels(D d, const RowWindows& row, const std::byte* floats, std::byte* to) {
  const Index count = std::ssize(row.windows), channels = row.channels;
  Index pixel = 0;
  if (row.blends) {
    for (const float* weight = row.weights.data(); const RowWindows::Window window : row.windows) {
      for (Index c = 0, left = window.first * channels; c < channels; c += width_of<D>)
        store_as<float>(d,
                        lerp(d, load_as<float>(d, floats, left + c),
                             load_as<float>(d, floats, left + channels + c), hn::Set(d, weight[2 * pixel])),
                        to, pixel * channels + c);
      ++pixel;
    }
    return;
  }
  for (; pixel + 4 <= count; pixel += 4) sum_pixels<4>(d, row, pixel, floats, to);
  for (; pixel < count; ++pixel) sum_pixels<1>(d, row, pixel, floats, to);
}

void across(const RowWindows& row, const std::byte* floats, std::byte* to) {
#if ISOGRID_FUSED_VECTORS
  static constexpr std::array forms{across_by_permutes<1, false>, across_by_permutes<1, true>,
                                    across_by_permutes<2, false>, across_by_permutes<2, true>};
  if (row.vectors_spanned > 0) {
    forms[2 * (row.vectors_spanned - 1) + (row.blends ? 1 : 0)](row, floats, to);
    return;
  }
#endif
  if (row.channels == 1)
    across_by_pixels(hn::CappedTag<float, 1>{}, row, floats, to);
  else
    across_by_pixels(PixelLanes{}, row, floats, to);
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
    .prepare = prepare,
    .across = across,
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
