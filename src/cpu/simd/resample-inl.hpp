// Included once for each instruction set, by simd.cpp.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

// Without FMA, Highway's MulAdd rounds twice. Such targets leave every pixel to the scalar loops.
#undef ISOGRID_FUSED_VECTORS
#define ISOGRID_FUSED_VECTORS (HWY_NATIVE_FMA && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

#if ISOGRID_FUSED_VECTORS

using Floats = hn::ScalableTag<float>;
using Words = hn::ScalableTag<std::uint32_t>;
using Bytes = hn::ScalableTag<std::uint8_t>;
inline constexpr int lanes = hn::MaxLanes(Floats{});

/// Two words for each pixel: its left tap's and its right tap's.
struct Neighbours {
  hn::Vec<Words> left, right;
};

/// Eight bytes from each of the columns. Plain loads beat a gather on every processor measured.
template <int PixelBytes, class D>
HWY_INLINE hn::Vec<D> load_eights(D d, const std::uint8_t* row, const std::int32_t* column) {
  if constexpr (hn::MaxLanes(D{}) == 8) {
    return hn::LoadU(d, row + Index{*column} * PixelBytes);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_eights<PixelBytes>(half, row, column + hn::MaxLanes(half) / 8),
                       load_eights<PixelBytes>(half, row, column));
  }
}

/// `column` counts in units of `Stride` bytes.
template <int PixelBytes, int Stride = PixelBytes>
HWY_INLINE Neighbours load_neighbours(const std::uint8_t* row, const std::int32_t* column) {
  const Words d;
  const auto low = hn::BitCast(d, load_eights<Stride>(Bytes{}, row, column));
  const auto high = hn::BitCast(d, load_eights<Stride>(Bytes{}, row, column + lanes / 2));
  const auto even = hn::ConcatEven(d, high, low), odd = hn::ConcatOdd(d, high, low);
  if constexpr (PixelBytes == 4)
    return {even, odd};
  else
    return {even, hn::Or(hn::ShiftRight<8 * PixelBytes>(even), hn::ShiftLeft<32 - 8 * PixelBytes>(odd))};
}

HWY_INLINE hn::Vec<Floats> lerp(hn::Vec<Floats> a, hn::Vec<Floats> b, hn::Vec<Floats> weight) {
  return hn::MulAdd(weight, hn::Sub(b, a), a);
}

/// One byte of each word, plus `integer_bias`.
template <int Byte>
HWY_INLINE hn::Vec<Floats> biased_byte(hn::Vec<Words> words) {
  const Words d;
  const auto bias = hn::BitCast(d, hn::Set(Floats{}, integer_bias));
  if constexpr (Byte == 0) return hn::BitCast(Floats{}, hn::OrAnd(bias, words, hn::Set(d, 0xff)));
  // The indexes of a shuffle count within each 16 bytes.
  alignas(16) static constexpr std::uint32_t picks[4] = {0x80808000 + Byte, 0x80808004 + Byte,
                                                         0x80808008 + Byte, 0x8080800c + Byte};
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  return {_mm512_castsi512_ps(
      _mm512_mask_shuffle_epi8(bias.raw, 0x1111111111111111, words.raw, hn::LoadDup128(d, picks).raw))};
#else
  return hn::BitCast(Floats{}, hn::Or(bias, hn::TableLookupBytesOr0(words, hn::LoadDup128(d, picks))));
#endif
}

HWY_INLINE hn::Vec<Floats> lerp_biased(hn::Vec<Floats> a, hn::Vec<Floats> b, hn::Vec<Floats> weight) {
  return hn::MulAdd(weight, hn::Sub(b, a), hn::Sub(a, hn::Set(Floats{}, integer_bias)));
}

template <int Channels, int Channel = 0>
HWY_INLINE void blend_bytes(Neighbours taps, hn::Vec<Floats> weight, float* planes, Index stride) {
  hn::Store(lerp_biased(biased_byte<Channel>(taps.left), biased_byte<Channel>(taps.right), weight), Floats{},
            planes + Channel * stride);
  if constexpr (Channel + 1 < Channels) blend_bytes<Channels, Channel + 1>(taps, weight, planes, stride);
}

#endif

#if HWY_TARGET == HWY_AVX3_DL

/// Where the taps of each group lie within 128 bytes, two byte permutes fetch all of them. Masks keep the
/// loads inside the span; a right tap beyond it reads 0, and has no weight.
inline void prepare_bytes(LinearTaps& taps, int channels) {
  constexpr int group = LinearTaps::group;
  taps.windows_per_group = 0;
  Index widest = 0;
  for (int i = 0; i < taps.count; i += group) {
    const Index start = taps.column[i], needed = (taps.column[i + group - 1] - start + 2) * channels;
    widest = HWY_MAX(widest, needed);
    if (widest > 128) return;
    const auto bytes = static_cast<unsigned>(HWY_MIN(needed, (taps.span - start) * channels));
    taps.windows[i / group] = {{_bzhi_u64(~0ULL, bytes), bytes > 64 ? _bzhi_u64(~0ULL, bytes - 64) : 0},
                               start * channels};

    const Words d;
    const auto columns = hn::BitCast(d, hn::Load(hn::RebindToSigned<Words>{}, taps.column + i));
    const auto offsets = hn::Sub(columns, hn::Set(d, taps.column[i]));
    hn::Store(hn::Add(hn::Mul(offsets, hn::Set(d, 0x01010101 * channels)), hn::Set(d, 0x03020100)), d,
              taps.permutation + i);
  }
  taps.windows_per_group = widest > 64 ? 2 : 1;
}

/// The bytes that hold all taps of a group.
template <int Windows>
class TappedBytes {
 public:
  HWY_INLINE TappedBytes(const LinearTaps::Window& window, const std::byte* span,
                         const std::byte* later_span) {
    for (int w = 0; w < Windows; ++w) {
      __builtin_prefetch(later_span + window.offset + 64 * w);
      bytes_[w] = _mm512_maskz_loadu_epi8(window.masks[w], span + window.offset + 64 * w);
    }
  }

  HWY_INLINE hn::Vec<Words> pick(hn::Vec<Words> indexes) const {
    return {Windows == 1 ? _mm512_permutexvar_epi8(indexes.raw, bytes_[0])
                         : _mm512_permutex2var_epi8(bytes_[0], indexes.raw, bytes_[Windows - 1])};
  }

  /// The byte that the lowest index of each word picks, plus `integer_bias`.
  HWY_INLINE hn::Vec<Floats> biased(hn::Vec<Words> indexes) const {
    if constexpr (Windows > 1) return biased_byte<0>(pick(indexes));
    const __m512i bias = _mm512_castps_si512(_mm512_set1_ps(integer_bias));
    return {
        _mm512_castsi512_ps(_mm512_mask_permutexvar_epi8(bias, 0x1111111111111111, indexes.raw, bytes_[0]))};
  }

 private:
  __m512i bytes_[Windows];
};

template <int Channels, int Windows, class Use>
HWY_INLINE void permute_bytes(const LinearTaps& taps, const std::uint8_t* span, const std::byte* later_span,
                              Use use) {
  const auto fetch = [&](Index group) HWY_ATTR -> Neighbours {
    const TappedBytes<Windows> bytes{taps.windows[group], reinterpret_cast<const std::byte*>(span),
                                     later_span};
    const auto left = hn::Load(Words{}, taps.permutation + group * lanes);
    return {bytes.pick(left), bytes.pick(hn::Add(left, hn::Set(Words{}, 0x01010101 * Channels)))};
  };

  // Each group is fetched a turn before it is blended, which hides the latency of the masked loads.
  const Index last = (taps.count - 1) / lanes;
  Neighbours current = fetch(0);
  for (Index group = 0; group <= last; ++group) {
    const Neighbours next = fetch(HWY_MIN(group + 1, last));
    use.vector(group * lanes, current);
    current = next;
  }
}

#else

inline void prepare_bytes(LinearTaps&, int) {}

#endif

/// Fetches the two taps of every pixel, and hands them to a `Use`. That is made here, because passing it
/// would be a wide load of narrow stores, which waits until all streaming stores before it have reached
/// memory.
template <int Channels, class Use, class... State>
HWY_NOINLINE void each_pair(const LinearTaps& taps, const std::uint8_t* span,
                            [[maybe_unused]] const std::byte* later_span, State... state) {
  const Use use{state...};
#if HWY_TARGET == HWY_AVX3_DL
  if (taps.windows_per_group == 1) return permute_bytes<Channels, 1>(taps, span, later_span, use);
  if (taps.windows_per_group == 2) return permute_bytes<Channels, 2>(taps, span, later_span, use);
#endif
  const int count = taps.count;
  int i = 0;
#if ISOGRID_FUSED_VECTORS
  const auto fetch = [&](const std::uint8_t* row) HWY_ATTR {
    __builtin_prefetch(later_span + Index{taps.column[i]} * Channels);

    use.vector(i, load_neighbours<Channels>(row, taps.column + i));
  };
  const Index span_bytes = Index{taps.span} * Channels;
  for (; i < count && Index{taps.column[i + lanes - 1]} * Channels + 8 <= span_bytes; i += lanes) fetch(span);

  // Eight bytes from the last taps would reach past the span, so those come from a padded copy of its end.
  std::uint8_t end[512];
  if (const Index start = i < count ? Index{taps.column[i]} * Channels : 0;
      i < count && span_bytes - start + 8 <= Index{sizeof end}) {
    std::memcpy(end, span + start, span_bytes - start);
    std::memset(end + span_bytes - start, 0, 8);
    for (; i < count; i += lanes)
      fetch(reinterpret_cast<const std::uint8_t*>(
          reinterpret_cast<std::uintptr_t>(end) -
          start));  // NOLINT(performance-no-int-to-ptr): the base lies outside the copy
  }
#endif
  for (; i < count; ++i) {
    const std::uint8_t* const left = span + Index{taps.column[i]} * Channels;
    use.pixel(i, left, taps.column[i] + 1 < taps.span ? left + Channels : left);
  }
}

template <int Channels>
struct Blend {
  const float* weight;
  float* planes;
  Index stride;

#if ISOGRID_FUSED_VECTORS
  HWY_INLINE void vector(Index i, Neighbours taps) const {
    blend_bytes<Channels>(taps, hn::Load(Floats{}, weight + i), planes + i, stride);
  }
#endif

  HWY_INLINE void pixel(int i, const std::uint8_t* left, const std::uint8_t* right) const {
    for (int c = 0; c < Channels; ++c) planes[c * stride + i] = detail::lerp(left[c], right[c], weight[i]);
  }
};

template <int Channels>
struct Keep {
  std::uint32_t* planes;

#if ISOGRID_FUSED_VECTORS
  HWY_INLINE void vector(Index i, Neighbours taps) const {
    hn::Store(taps.left, Words{}, planes + i);
    hn::Store(taps.right, Words{}, planes + plane_stride + i);
  }
#endif

  HWY_INLINE void pixel(int i, const std::uint8_t* left, const std::uint8_t* right) const {
    planes[i] = planes[plane_stride + i] = 0;
    std::memcpy(planes + i, left, Channels);
    std::memcpy(planes + plane_stride + i, right, Channels);
  }
};

template <template <int> class Use, class... State>
void for_pixel_bytes(const LinearTaps& taps, int pixel_bytes, const std::byte* first,
                     const std::byte* later_span, State... state) {
  const auto* const span = reinterpret_cast<const std::uint8_t*>(first);
  switch (pixel_bytes) {
    case 1: each_pair<1, Use<1>>(taps, span, later_span, state...); break;
    case 2: each_pair<2, Use<2>>(taps, span, later_span, state...); break;
    case 3: each_pair<3, Use<3>>(taps, span, later_span, state...); break;
    default: each_pair<4, Use<4>>(taps, span, later_span, state...);
  }
}

inline void resample_bytes(const LinearTaps& taps, int channels, const std::byte* span,
                           const std::byte* later_span, float* planes, Index stride) {
  for_pixel_bytes<Blend>(taps, channels, span, later_span, taps.weight, planes, stride);
}

inline void resample_floats(const LinearTaps& taps, const float* input, float* plane) {
#if ISOGRID_FUSED_VECTORS
  const Floats d;
  for (int i = 0, count = taps.count; i < count; i += lanes) {
    const Neighbours pair =
        load_neighbours<sizeof(float)>(reinterpret_cast<const std::uint8_t*>(input), taps.column + i);
    hn::Store(lerp(hn::BitCast(d, pair.left), hn::BitCast(d, pair.right), hn::Load(d, taps.weight + i)), d,
              plane + i);
  }
#else
  for (int i = 0; i < taps.count; ++i)
    plane[i] = detail::lerp(input[taps.column[i]], input[taps.column[i] + 1], taps.weight[i]);
#endif
}

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
