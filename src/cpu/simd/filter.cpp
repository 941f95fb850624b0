// Highway includes this file again for each instruction set.
#include "cpu/simd/filter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/filter.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

template <class Stored, class Out>
HWY_FLATTEN void sum_floats_of(Taps taps, const float* weights, int count, std::byte* to) {
  store_vectors<Out, float, 8>(count, to, [=](auto d, Index i, auto& sums) HWY_ATTR {
    each_vector(d, 0, sums, [&](auto& sum, Index) HWY_ATTR { sum = hn::Zero(d); });
    for (int tap = 0; tap < taps.count; ++tap) {
      const std::byte* const plane = taps.first[tap] + i * Index{sizeof(Stored)};
      each_vector(d, 0, sums, [&](auto& sum, Index at) HWY_ATTR {
        sum = fused(d, hn::Set(d, weights[tap]), load_as<Stored>(d, plane, at), sum);
      });
    }
  });
}

void sum_floats(const Taps& taps, const float* weights, int count, Destination to) {
  with_channel(taps.channel_bytes, [&]<class Stored>(Stored) HWY_ATTR {
    with_channel(to.channel_bytes, [&]<class Out>(Out) HWY_ATTR {
      sum_floats_of<Stored, Out>(taps, weights, count, to.first);
    });
  });
}

/// `Length` is 0, or else that of the commonest filter, whose loop is then unrolled.
template <class Stored, int Length>
HWY_FLATTEN void sum_two_rows_of(Taps taps, const float* weights, int count, std::byte* upper,
                                 std::byte* lower) {
  const int length = Length > 0 ? Length : taps.count - 1;
  store_vectors<float, float>(count, upper,
                              [=]<class D, int N>(D d, Index i, hn::Vec<D>(&above)[N]) HWY_ATTR {
                                hn::Vec<D> below[N];
                                const auto add = [&](int row, bool to_above, bool to_below) HWY_ATTR {
                                  const std::byte* const plane = taps.first[row] + i * Index{sizeof(Stored)};
                                  HWY_UNROLL(4)
                                  for (int k = 0; k < N; ++k) {
                                    const auto values = load_as<Stored>(d, plane, k * width_of<D>);
                                    if (!to_below) above[k] = below[k] = hn::Zero(d);
                                    if (to_above)
                                      above[k] = fused(d, hn::Set(d, weights[row]), values, above[k]);
                                    if (to_below)
                                      below[k] = fused(d, hn::Set(d, weights[row - 1]), values, below[k]);
                                  }
                                };
                                add(0, true, false);
                                HWY_UNROLL(4)
                                for (int row = 1; row < length; ++row) add(row, true, true);
                                add(length, false, true);
                                store_as<float>(d, below, lower, i);
                              });
}

void sum_two_rows(const Taps& taps, const float* weights, int count, std::byte* upper, std::byte* lower) {
  with_channel(taps.channel_bytes, [&]<class Stored>(Stored) HWY_ATTR {
    (taps.count == 6 ? sum_two_rows_of<Stored, 5> : sum_two_rows_of<Stored, 0>)(taps, weights, count, upper,
                                                                                lower);
  });
}

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL

/// Nearly every load of 64 bytes would cross a cache line. So each vector is loaded once for all the taps
/// that start in it, and they are shifted out of it and the next.
template <class Out>
HWY_FLATTEN void sum_by_shifts(const std::byte* floats, int taps, int step, const float* weights, int count,
                               std::byte* to) {
  const Floats d;
  constexpr int vectors = 4;
  const int reach = (taps - 1) * step;
  for (int next = 0; next < count; next += vectors * lanes) {
    const Index i = min(next, count - vectors * lanes);
    hn::Vec<Floats> sums[vectors], loaded[vectors + 1];
    each_vector(d, 0, sums, [&](auto& sum, Index) HWY_ATTR { sum = hn::Zero(d); });
    for (int first = 0, tap = 0; tap < taps; first += lanes) {
      HWY_UNROLL(4)
      for (int k = 0; k < vectors; ++k) loaded[k] = load_as<float>(d, floats, i + first + k * lanes);
      loaded[vectors] = {_mm512_maskz_loadu_ps(static_cast<__mmask16>(_bzhi_u32(0xffff, reach - first)),
                                               floats + (i + first + vectors * lanes) * sizeof(float))};
      auto places = hn::Iota(Ints{}, 0) + hn::Set(Ints{}, tap * step - first);
      for (; tap < taps && tap * step <= first + lanes; ++tap, places += hn::Set(Ints{}, step)) {
        HWY_UNROLL(4)
        for (int k = 0; k < vectors; ++k)
          sums[k] = hn::MulAdd(
              hn::Set(d, weights[tap]),
              hn::Vec<Floats>{_mm512_permutex2var_ps(loaded[k].raw, places.raw, loaded[k + 1].raw)}, sums[k]);
      }
    }
    store_as<Out>(d, sums, to, i);
  }
}

#endif

void sum_along(const Taps& taps, [[maybe_unused]] int step, const float* weights, int count, Destination to) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  if (count >= 4 * lanes) {
    with_channel(to.channel_bytes, [&]<class Out>(Out) HWY_ATTR {
      sum_by_shifts<Out>(taps.first[0], taps.count, step, weights, count, to.first);
    });
    return;
  }
#endif
  sum_floats(taps, weights, count, to);
}

/// Sums of words wrap round, which does no harm: the whole sum is in range. A `Symmetric` length is that of a
/// filter which is the same from both ends, and so takes half the multiplications.
template <class Stored, class Out, int Symmetric>
HWY_FLATTEN void sum_words_of(Taps taps, const std::uint16_t* weights, int shift, int count, std::byte* to) {
  constexpr int middle = Symmetric / 2;
  const auto planes = make_run<2 * middle + 1>([&](int tap) { return plane_at(taps.first, tap); });
  const auto factors = make_run<middle + 1>([&](int tap) { return weights[tap]; });
  store_vectors<Out, std::uint16_t>(count, to, [&](auto d, Index i, auto& sums) HWY_ATTR {
    each_vector(d, i, sums, [&](auto& sum, Index at) HWY_ATTR {
      sum = hn::Mul(hn::Set(d, factors[middle]), load_as<Stored>(d, planes[middle], at));
      HWY_UNROLL(2)
      for (int tap = 0; tap < middle; ++tap)
        sum += hn::Set(d, factors[tap]) *
               (load_as<Stored>(d, planes[tap], at) + load_as<Stored>(d, planes[2 * middle - tap], at));
    });
    for (int tap = 1; Symmetric == 0 && tap < taps.count; ++tap)
      each_vector(d, i, sums, [&](auto& sum, Index at) HWY_ATTR {
        sum += hn::Set(d, weights[tap]) * load_as<Stored>(d, taps.first[tap], at);
      });
    if constexpr (sizeof(Out) == 1)
      each_vector(d, i, sums, [&](auto& sum, Index) HWY_ATTR { sum = rounded_shift(d, sum, shift); });
  });
}

template <class Stored, class Out>
void sum_words_to(const Taps& taps, const std::uint16_t* weights, int shift, int count, std::byte* to) {
  auto sum = sum_words_of<Stored, Out, 0>;
  if (taps.count == 3 && weights[0] == weights[2]) sum = sum_words_of<Stored, Out, 3>;
  if (taps.count == 5 && weights[0] == weights[4] && weights[1] == weights[3])
    sum = sum_words_of<Stored, Out, 5>;
  sum(taps, weights, shift, count, to);
}

void sum_words(const Taps& taps, const std::uint16_t* weights, int shift, int count, std::byte* to) {
  using std::uint16_t, std::uint8_t;
  static constexpr std::array forms{sum_words_to<uint8_t, uint16_t>, sum_words_to<uint8_t, uint8_t>,
                                    sum_words_to<uint16_t, uint16_t>, sum_words_to<uint16_t, uint8_t>};
  forms[2 * (taps.channel_bytes - 1) + (shift > 0 ? 1 : 0)](taps, weights, shift, count, to);
}

template <class Stored, class D, int N>
HWY_INLINE void add_taps(D d, const Taps& taps, Index i, hn::Vec<D> (&sums)[N]) {
  for (int tap = 0; tap < taps.count; ++tap) {
    const std::byte* const plane = taps.first[tap] + i * Index{sizeof(Stored)};
    each_vector(d, 0, sums, [&](auto& sum, Index at) HWY_ATTR { sum += load_as<Stored>(d, plane, at); });
  }
}

template <class Stored, class Sum>
HWY_FLATTEN void add_as(Taps taps, int count, std::byte* to) {
  store_vectors<Sum, Sum>(count, to, [=](auto d, Index i, auto& sums) HWY_ATTR {
    each_vector(d, 0, sums, [&](auto& sum, Index) HWY_ATTR { sum = hn::Zero(d); });
    add_taps<Stored>(d, taps, i, sums);
  });
}

void add(const Taps& taps, int sum_bytes, int count, std::byte* to) {
  using std::uint16_t, std::uint32_t;
  auto form = sum_bytes == 2 ? add_as<uint16_t, uint16_t> : add_as<uint32_t, uint32_t>;
  if (taps.channel_bytes < sum_bytes)
    form = sum_bytes == 2 ? add_as<std::uint8_t, uint16_t> : add_as<uint16_t, uint32_t>;
  form(taps, count, to);
}

template <class Stored, class Sum>
HWY_FLATTEN void slide_as(const Taps& taps, const std::byte* totals, std::byte* next_totals, int count,
                          std::byte* to) {
  store_each<Sum, Sum>(
      count, to, [=, first = taps.first[0], last = taps.first[taps.count - 1]](auto d, Index i) HWY_ATTR {
        const auto total = load_as<Sum>(d, totals, i) + load_as<Stored>(d, last, i);
        store_as<Sum>(d, total - load_as<Stored>(d, first, i), next_totals, i);
        return total;
      });
}

void slide(const Taps& taps, const std::byte* totals, std::byte* next_totals, int count, std::byte* to) {
  (taps.channel_bytes == 1 ? slide_as<std::uint8_t, std::uint16_t>
                           : slide_as<std::uint16_t, std::uint32_t>)(taps, totals, next_totals, count, to);
}

template <class Stored, class Out>
HWY_FLATTEN void mean_as(Taps taps, float scale, int count, std::byte* to) {
  store_vectors<Out, float>(count, to, [=]<class D, int N>(D d, Index i, hn::Vec<D>(&means)[N]) HWY_ATTR {
    const hn::RebindToSigned<D> ints;
    hn::Vec<decltype(ints)> sums[N];
    each_vector(ints, 0, sums, [&](auto& sum, Index) HWY_ATTR { sum = hn::Zero(ints); });
    add_taps<Stored>(ints, taps, i, sums);
    HWY_UNROLL(4)
    for (int k = 0; k < N; ++k) means[k] = hn::ConvertTo(d, sums[k]) * hn::Set(d, scale);
  });
}

void mean(const Taps& taps, float scale, int count, Destination to) {
  with_channel(to.channel_bytes, [&]<class Out>(Out) HWY_ATTR {
    (taps.channel_bytes == 2 ? mean_as<std::uint16_t, Out> : mean_as<std::int32_t, Out>)(taps, scale, count,
                                                                                         to.first);
  });
}

template <class D>
struct Derivatives {
  hn::Vec<D> x, y;
};

/// As in `Sobel`. Doubling is exact, so it needs no fused form.
template <class Stored, class D>
HWY_INLINE Derivatives<D> derivatives(D d, const Run<std::byte*, 9>& planes, Index i) {
  const auto difference = [&](int tap) HWY_ATTR {
    return load_as<Stored>(d, planes[tap], i) - load_as<Stored>(d, planes[8 - tap], i);
  };
  const auto twice_plus = [&](hn::Vec<D> a, hn::Vec<D> b) HWY_ATTR {
    if constexpr (std::same_as<Stored, float>)
      return fused(d, a, hn::Set(d, 2), b);
    else
      return a + a + b;
  };
  const auto falling = difference(8), rising = difference(2);
  return {twice_plus(difference(5), falling + rising), twice_plus(difference(7), falling - rising)};
}

/// The derivatives of 16-bit integers are under 2^24, so floats would not round them either.
template <class Stored, Gradient Which>
HWY_FLATTEN void sobel_of(const Taps& taps, float unit, int count, std::byte* to) {
  const auto planes = make_run<9>([&](int tap) { return plane_at(taps.first, tap); });
  constexpr bool is_length = Which == Gradient::magnitude || Which == Gradient::squared_magnitude;
#ifdef ISOGRID_X86
  // Those of bytes fit 16 bits, and one instruction adds the squares of a pair exactly.
  if constexpr (sizeof(Stored) == 1 && is_length)
    if (count >= 2 * lanes) {
      const hn::ScalableTag<std::int16_t> d;
      const auto order = hn::IndicesFromVec(
          Ints{}, constant(Ints{}, [](int k) { return k / 4 * 2 + k % 2 + k / 2 % 2 * lanes / 2; }));
      const auto to_zip = [&](auto words) HWY_ATTR {
        return hn::BitCast(d, hn::TableLookupLanes(hn::BitCast(Ints{}, words), order));
      };
      const auto put = [&](auto pairs, Index i) HWY_ATTR {
        const auto square =
            hn::ConvertTo(Floats{}, hn::Vec<Ints>{ISOGRID_X86(madd_epi16)(pairs.raw, pairs.raw)});
        store_as<float>(Floats{}, Which == Gradient::magnitude ? hn::Sqrt(square) : square, to, i);
      };
      for (int next = 0; next < count; next += 2 * lanes) {
        const Index i = min(next, count - 2 * lanes);
        const auto [x, y] = derivatives<Stored>(d, planes, i);
        put(hn::InterleaveLower(d, to_zip(x), to_zip(y)), i);
        put(hn::InterleaveUpper(d, to_zip(x), to_zip(y)), i + lanes);
      }
      return;
    }
#endif
  store_each<float, float>(count, to, [&]<class D>(D d, Index i) HWY_ATTR {
    Derivatives<D> both{};
    if constexpr (std::same_as<Stored, float>) {
      both = derivatives<Stored>(d, planes, i);
    } else {
      const auto whole = derivatives<Stored>(hn::RebindToSigned<D>{}, planes, i);
      both = {hn::ConvertTo(d, whole.x), hn::ConvertTo(d, whole.y)};
    }
    auto result = Which == Gradient::x ? both.x : both.y;
    if constexpr (is_length) result = fused(d, both.x, both.x, both.y * both.y);
    // The unit is a power of two, so it may as well be applied last.
    if constexpr (sizeof(Stored) == 2) result *= hn::Set(d, is_length ? unit * unit : unit);
    return Which == Gradient::magnitude ? hn::Sqrt(result) : result;
  });
}

template <class Stored>
void sobel_from(Gradient which, const Taps& taps, float unit, int count, std::byte* to) {
  static constexpr std::array forms{sobel_of<Stored, Gradient::x>, sobel_of<Stored, Gradient::y>,
                                    sobel_of<Stored, Gradient::magnitude>,
                                    sobel_of<Stored, Gradient::squared_magnitude>};
  forms[static_cast<int>(which)](taps, unit, count, to);
}

void sobel(Gradient which, const Taps& taps, bool is_signed, float unit, int count, std::byte* to) {
  if (is_signed)
    sobel_from<std::int16_t>(which, taps, unit, count, to);
  else
    with_channel(taps.channel_bytes,
                 [&]<class T>(T) HWY_ATTR { sobel_from<T>(which, taps, unit, count, to); });
}

constexpr FilterRoutines routines{
    .sum_floats = sum_floats,
    .sum_two_rows = sum_two_rows,
    .sum_along = sum_along,
    .sum_words = sum_words,
    .add = add,
    .slide = slide,
    .mean = mean,
    .sobel = sobel,
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::FilterRoutines& isogrid::detail::filter_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
