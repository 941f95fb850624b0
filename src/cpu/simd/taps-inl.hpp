// Included once for each instruction set, by simd.cpp, after resample-inl.hpp.

HWY_BEFORE_NAMESPACE();

namespace isogrid::detail::HWY_NAMESPACE {

/// Values from `i` on, which have the type of the vector's lanes or are narrower unsigned integers.
template <class Stored, class D>
HWY_INLINE hn::Vec<D> load_as(D d, const std::byte* plane, Index i) {
  const std::byte* const from = plane + i * Index{sizeof(Stored)};
  const hn::Rebind<Stored, D> narrow;
  // Highway takes the address of a single lane to be aligned.
  const auto stored = hn::MaxLanes(D{}) == 1 ? hn::Set(narrow, load<Stored>(from))
                                             : hn::LoadU(narrow, reinterpret_cast<const Stored*>(from));
  if constexpr (std::same_as<Stored, hn::TFromD<D>>)
    return stored;
  else if constexpr (std::same_as<hn::TFromD<D>, float>)
    return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>{}, stored));
  else
    return hn::PromoteTo(d, stored);
}

/// Stores values from `i` on, in a plane that need not be aligned.
template <class D>
HWY_INLINE void store_at(D d, hn::Vec<D> values, std::byte* plane, Index i) {
  std::byte* const to = plane + i * Index{sizeof(hn::TFromD<D>)};
  if constexpr (hn::MaxLanes(D{}) == 1)
    store(to, hn::GetLane(values));
  else
    hn::StoreU(values, d, reinterpret_cast<hn::TFromD<D>*>(to));
}

/// Four vectors at a time hide the latency of each step, and share its weight. The last four overlap those
/// before them, so that nothing is read or written past the end. `Fold` has `first(d, load)`, `next(d,
/// so_far, tap, values)` and `finish(d, so_far)`.
template <class Stored, class D, class Fold>
HWY_INLINE void fold_taps(D d, const Taps& taps, int count, std::byte* to, const Fold& fold) {
  using T = hn::TFromD<D>;
  constexpr Index width = hn::MaxLanes(D{});
  if constexpr (width > 1)
    if (count < width) return fold_taps<Stored>(hn::CappedTag<T, 1>{}, taps, count, to, fold);
  const std::byte* const* const planes = taps.first;
  const int length = taps.count;
  const Index last = count - width;
  for (Index i = 0; i < count; i += 4 * width) {
    const Index i0 = HWY_MIN(i, last), i1 = HWY_MIN(i + width, last), i2 = HWY_MIN(i + 2 * width, last),
                i3 = HWY_MIN(i + 3 * width, last);
    const std::byte* const center = planes[length / 2];
    auto a = fold.first(d, load_as<Stored>(d, center, i0)), b = fold.first(d, load_as<Stored>(d, center, i1));
    auto c = fold.first(d, load_as<Stored>(d, center, i2)), e = fold.first(d, load_as<Stored>(d, center, i3));
    for (int tap = 0; tap < length; ++tap) {
      const std::byte* const plane = planes[tap];
      a = fold.next(d, a, tap, load_as<Stored>(d, plane, i0));
      b = fold.next(d, b, tap, load_as<Stored>(d, plane, i1));
      c = fold.next(d, c, tap, load_as<Stored>(d, plane, i2));
      e = fold.next(d, e, tap, load_as<Stored>(d, plane, i3));
    }
    store_at(d, fold.finish(d, a), to, i0);
    store_at(d, fold.finish(d, b), to, i1);
    store_at(d, fold.finish(d, c), to, i2);
    store_at(d, fold.finish(d, e), to, i3);
  }
}

/// Rounds once, as the definitions do, on a processor without the instruction too.
template <class D>
HWY_INLINE hn::Vec<D> fused(D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> sum) {
#if ISOGRID_FUSED_VECTORS
  static_cast<void>(d);
  return hn::MulAdd(a, b, sum);
#else
  float terms[3][hn::MaxLanes(D{})];
  hn::StoreU(a, d, terms[0]);
  hn::StoreU(b, d, terms[1]);
  hn::StoreU(sum, d, terms[2]);
  for (std::size_t i = 0; i < hn::MaxLanes(d); ++i)
    terms[2][i] = isogrid::fma(terms[0][i], terms[1][i], terms[2][i]);
  return hn::LoadU(d, terms[2]);
#endif
}

/// Adding 0 turns -0 into 0, as the definition's sum of doubles does.
template <class D>
HWY_INLINE hn::Vec<D> mean_of(D d, hn::Vec<D> sum, float weights) {
  return hn::Div(hn::Add(sum, hn::Zero(d)), hn::Set(d, weights));
}

/// Sums of words wrap round, which does no harm: the whole sum is in range.
template <class T>
struct WeightedFold {
  const T* weights;
  const float* divisor;

  template <class D>
  HWY_INLINE static hn::Vec<D> first(D d, hn::Vec<D>) {
    return hn::Zero(d);
  }

  template <class D>
  HWY_INLINE hn::Vec<D> next(D d, hn::Vec<D> sum, int tap, hn::Vec<D> values) const {
    if constexpr (std::same_as<T, float>)
      return fused(d, hn::Set(d, weights[tap]), values, sum);
    else
      return hn::Add(sum, hn::Mul(hn::Set(d, weights[tap]), values));
  }

  template <class D>
  HWY_INLINE hn::Vec<D> finish(D d, hn::Vec<D> sum) const {
    if constexpr (std::same_as<T, float>)
      if (divisor != nullptr) return mean_of(d, sum, *divisor);
    return sum;
  }
};

/// Of equal floats the first stays, starting with the center, and so does the first NaN.
template <bool Largest>
struct ExtremeFold {
  template <class D>
  HWY_INLINE static hn::Vec<D> first(D, hn::Vec<D> center) {
    return center;
  }

  template <class D>
  HWY_INLINE static hn::Vec<D> next(D, hn::Vec<D> best, int, hn::Vec<D> values) {
    if constexpr (std::same_as<hn::TFromD<D>, float>) {
      const auto holds = hn::Or(Largest ? hn::Ge(best, values) : hn::Le(best, values), hn::IsNaN(best));
      return hn::IfThenElse(holds, best, values);
    } else {
      return Largest ? hn::Max(best, values) : hn::Min(best, values);
    }
  }

  template <class D>
  HWY_INLINE static hn::Vec<D> finish(D, hn::Vec<D> best) {
    return best;
  }
};

inline void sum_floats(const Taps& taps, const float* weights, const float* divisor, int count,
                       std::byte* to) {
  const hn::ScalableTag<float> d;
  const WeightedFold<float> sum{weights, divisor};
  if (taps.channel_bytes == 1)
    fold_taps<std::uint8_t>(d, taps, count, to, sum);
  else if (taps.channel_bytes == 2)
    fold_taps<std::uint16_t>(d, taps, count, to, sum);
  else
    fold_taps<float>(d, taps, count, to, sum);
}

/// The usual short filters are the same from both ends, which halves their multiplications.
template <class Stored, int Length>
void sum_symmetric(const Taps& taps, const std::uint16_t* weights, int count, std::byte* to) {
  const hn::ScalableTag<std::uint16_t> d;
  constexpr int width = hn::MaxLanes(d), middle = Length / 2;
  const auto planes = make_run<Length>([&](int tap) { return taps.first[tap]; });
  hn::Vec<decltype(d)> factors[middle + 1];
  for (int tap = 0; tap <= middle; ++tap) factors[tap] = hn::Set(d, weights[tap]);
  for (Index next = 0; next < count; next += width) {
    const Index i = HWY_MIN(next, count - width);
    auto sum = hn::Mul(factors[middle], load_as<Stored>(d, planes[middle], i));
    HWY_UNROLL(2)
    for (int tap = 0; tap < middle; ++tap)
      sum = hn::Add(sum, hn::Mul(factors[tap], hn::Add(load_as<Stored>(d, planes[tap], i),
                                                       load_as<Stored>(d, planes[Length - 1 - tap], i))));
    hn::StoreU(sum, d, reinterpret_cast<std::uint16_t*>(to) + i);
  }
}

template <class Stored>
void sum_words_of(const Taps& taps, const std::uint16_t* weights, int count, std::byte* to) {
  const hn::ScalableTag<std::uint16_t> d;
  if (std::cmp_greater_equal(count, hn::Lanes(d)) && weights[0] == weights[taps.count - 1]) {
    if (taps.count == 3) return sum_symmetric<Stored, 3>(taps, weights, count, to);
    if (taps.count == 5 && weights[1] == weights[3])
      return sum_symmetric<Stored, 5>(taps, weights, count, to);
  }
  fold_taps<Stored>(d, taps, count, to, WeightedFold<std::uint16_t>{weights, nullptr});
}

inline void sum_words(const Taps& taps, const std::uint16_t* weights, int count, std::byte* to) {
  (taps.channel_bytes == 1 ? sum_words_of<std::uint8_t> : sum_words_of<std::uint16_t>)(taps, weights, count,
                                                                                       to);
}

template <bool Largest>
void extreme(const Taps& taps, int count, std::byte* to) {
  constexpr ExtremeFold<Largest> pick;
  if (taps.channel_bytes == 1)
    return fold_taps<std::uint8_t>(hn::ScalableTag<std::uint8_t>{}, taps, count, to, pick);
  if (taps.channel_bytes == 2)
    return fold_taps<std::uint16_t>(hn::ScalableTag<std::uint16_t>{}, taps, count, to, pick);
  fold_taps<float>(hn::ScalableTag<float>{}, taps, count, to, pick);
}

/// `MedianOfNine` step for step, which picks the same of equal floats and of NaNs.
template <class D>
HWY_INLINE void median_of(D d, const Taps& taps, int count, std::byte* to) {
  using T = hn::TFromD<D>;
  using V = hn::Vec<D>;
  constexpr int width = hn::MaxLanes(D{});
  if constexpr (width > 1)
    if (count < width) return median_of(hn::CappedTag<T, 1>{}, taps, count, to);
  const auto low = [d](V a, V b) HWY_ATTR { return ExtremeFold<false>::next(d, a, 0, b); };
  const auto high = [d](V a, V b) HWY_ATTR { return ExtremeFold<true>::next(d, a, 0, b); };
  const auto least = [&](V a, V b, V c) HWY_ATTR { return low(low(a, b), c); };
  const auto largest = [&](V a, V b, V c) HWY_ATTR { return high(high(a, b), c); };
  const auto middle = [&](V a, V b, V c) HWY_ATTR { return high(low(a, b), low(high(a, b), c)); };
  const auto planes = make_run<9>([&](int tap) { return plane_at(taps.first, tap); });
  for (Index next = 0; next < count; next += width) {
    const Index i = HWY_MIN(next, count - width);
    const auto of_row = [&](const auto& pick, int first) HWY_ATTR {
      return pick(load_as<T>(d, planes[first], i), load_as<T>(d, planes[first + 1], i),
                  load_as<T>(d, planes[first + 2], i));
    };
    const auto across_rows = [&](const auto& outer, const auto& inner) HWY_ATTR {
      return outer(of_row(inner, 0), of_row(inner, 3), of_row(inner, 6));
    };
    store_at(d, middle(across_rows(largest, least), across_rows(middle, middle), across_rows(least, largest)),
             to, i);
  }
}

HWY_FLATTEN inline void median(const Taps& taps, int count, std::byte* to) {
  if (taps.channel_bytes == 1)
    median_of(hn::ScalableTag<std::uint8_t>{}, taps, count, to);
  else if (taps.channel_bytes == 2)
    median_of(hn::ScalableTag<std::uint16_t>{}, taps, count, to);
  else
    median_of(hn::ScalableTag<float>{}, taps, count, to);
}

template <class D>
HWY_INLINE void round_words(D d, const std::byte* words, int shift, int count, std::byte* to) {
  constexpr int width = hn::MaxLanes(D{});
  if constexpr (width > 1)
    if (count < width) {
      round_words(hn::CappedTag<std::uint16_t, 1>{}, words, shift, count, to);
      return;
    }
  const hn::Rebind<std::uint8_t, D> bytes;
  const auto under_half = hn::Set(d, static_cast<std::uint16_t>((1 << (shift - 1)) - 1)), one = hn::Set(d, 1);
  for (int next = 0; next < count; next += width) {
    const int i = HWY_MIN(next, count - width);
    const auto values = load_as<std::uint16_t>(d, words, i);
    const auto odd = hn::And(hn::ShiftRightSame(values, shift), one);
    const auto rounded = hn::ShiftRightSame(hn::Add(hn::Add(values, under_half), odd), shift);
    hn::StoreU(hn::DemoteTo(bytes, hn::BitCast(hn::RebindToSigned<D>{}, rounded)), bytes,
               reinterpret_cast<std::uint8_t*>(to) + i);
  }
}

inline void round_to_bytes(const std::byte* words, int shift, int count, std::byte* to) {
  round_words(hn::ScalableTag<std::uint16_t>{}, words, shift, count, to);
}

/// The channels of one pixel are the lanes of a vector.
using PixelLanes = hn::CappedTag<float, 4>;

inline void filter_across(const std::byte* columns, int channels, std::span<const KeptWindow> windows,
                          const float* weights, std::byte* to) {
  const PixelLanes d;
  auto* mean = reinterpret_cast<float*>(to);
  for (const KeptWindow& window : windows) {
    for (int c = 0; c < channels; c += static_cast<int>(hn::Lanes(d))) {
      auto sum = hn::Zero(d);
      for (int k = 0; k < window.length; ++k)
        sum = fused(d, hn::Set(d, weights[k]), load_as<float>(d, columns, (window.first + k) * channels + c),
                    sum);
      hn::StoreU(mean_of(d, sum, window.total), d, mean + c);
    }
    weights += window.length;
    mean += channels;
  }
}

inline void sample_floats(const Cells& cells, int count, int channels, const std::byte* image, Index pitch,
                          std::byte* to) {
  const PixelLanes d;
  const auto blend = [&](auto a, auto b, float weight)
                         HWY_ATTR { return fused(d, hn::Set(d, weight), hn::Sub(b, a), a); };
  for (Index i = 0; i < count; ++i)
    for (int c = 0; c < channels; c += static_cast<int>(hn::Lanes(d))) {
      const auto along = [&](const std::byte* left) HWY_ATTR {
        return blend(load_as<float>(d, left, c), load_as<float>(d, left, channels + c), cells.right[i]);
      };
      const std::byte* const corner = image + cells.offset[i];
      hn::StoreU(blend(along(corner), along(corner + pitch), cells.down[i]), d,
                 reinterpret_cast<float*>(to) + i * channels + c);
    }
}

}  // namespace isogrid::detail::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();
