// Vectors with a small packed pixel in each lane. It is included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

#if ISOGRID_FUSED_VECTORS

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

/// The channels of as many pixels as a vector has lanes.
template <int Channels>
struct PixelVectors {
  hn::Vec<Floats> channels[Channels];

  HWY_INLINE hn::Vec<Floats>& operator[](int c) { return channels[c]; }
  HWY_INLINE const hn::Vec<Floats>& operator[](int c) const { return channels[c]; }
};

/// Four pixels of three or four bytes at the start of each 16 bytes.
template <int Channels>
HWY_INLINE hn::Vec<Bytes> load_in_blocks(const std::byte* from) {
  if constexpr (Channels == 4) return load_as<std::uint8_t>(Bytes{}, from, 0);
#ifdef ISOGRID_X86
#if HWY_TARGET == HWY_AVX2
  const hn::Vec<Ints> words{_mm256_set_m128i(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from + 16)),
                                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)))};
#else
  const hn::Vec<Ints> words{_mm512_maskz_loadu_epi32(0xfff, from)};
#endif
  const auto order = constant(Ints{}, [](int i) { return i / 4 * 3 + i % 4; });
  return hn::BitCast(Bytes{}, hn::TableLookupLanes(words, hn::IndicesFromVec(Ints{}, order)));
#else
  std::uint8_t padded[4 * lanes] = {};
  std::memcpy(padded, from, 3 * lanes);
  return hn::LoadU(Bytes{}, padded);
#endif
}

template <int Channels, int Channel>
HWY_INLINE hn::Vec<Ints> channel_in_blocks(hn::Vec<Bytes> blocks) {
  const auto picks =
      constant(Bytes{}, [](int i) { return i % 4 == 0 ? i % 16 / 4 * Channels + Channel : 0x80; });
  return hn::BitCast(Ints{}, hn::TableLookupBytesOr0(blocks, picks));
}

/// The first three channels of packed pixels of three or four.
template <class Stored, int Channels>
HWY_INLINE PixelVectors<3> load_colors(const std::byte* from) {
  const Floats d;
  if constexpr (sizeof(Stored) == 1) {
    const auto blocks = load_in_blocks<Channels>(from);
    return {hn::ConvertTo(d, channel_in_blocks<Channels, 0>(blocks)),
            hn::ConvertTo(d, channel_in_blocks<Channels, 1>(blocks)),
            hn::ConvertTo(d, channel_in_blocks<Channels, 2>(blocks))};
  } else {
    const hn::Rebind<Stored, Floats> stored;
    hn::Vec<decltype(stored)> v[4];
    const auto* const pixels = reinterpret_cast<const Stored*>(from);
    if constexpr (Channels == 3) hn::LoadInterleaved3(stored, pixels, v[0], v[1], v[2]);
    if constexpr (Channels == 4) hn::LoadInterleaved4(stored, pixels, v[0], v[1], v[2], v[3]);
    if constexpr (std::same_as<Stored, float>)
      return {v[0], v[1], v[2]};
    else
      return {hn::ConvertTo(d, hn::PromoteTo(Ints{}, v[0])), hn::ConvertTo(d, hn::PromoteTo(Ints{}, v[1])),
              hn::ConvertTo(d, hn::PromoteTo(Ints{}, v[2]))};
  }
}

/// Rounds finite floats of under 2^31, saturates them to bytes, and stores those as packed pixels.
template <int Channels>
HWY_INLINE void store_byte_pixels(const PixelVectors<Channels>& pixels, std::byte* to) {
  if constexpr (Channels == 1) {
    store_as<std::uint8_t>(Floats{}, pixels[0], to, 0);
    return;
  }
#ifdef ISOGRID_X86
  const auto whole = [&](int c)
                         HWY_ATTR { return ISOGRID_X86(cvtps_epi32)(pixels[c < Channels ? c : 0].raw); };
  // Each block of 16 bytes gets four of each channel.
  const hn::Vec<Bytes> blocks{ISOGRID_X86(packus_epi16)(ISOGRID_X86(packs_epi32)(whole(0), whole(1)),
                                                        ISOGRID_X86(packs_epi32)(whole(2), whole(3)))};
  const auto picks =
      constant(Bytes{}, [](int i) { return (i % 16 % Channels * 4 + i % 16 / Channels) % 16; });
  auto words = hn::BitCast(Ints{}, hn::TableLookupBytes(blocks, picks));
  if constexpr (Channels < 4) {
    const auto order = constant(Ints{}, [](int i) { return (i / Channels * 4 + i % Channels) % lanes; });
    words = hn::TableLookupLanes(words, hn::IndicesFromVec(Ints{}, order));
  }
  const hn::Half<Ints> half;
  auto* const first = reinterpret_cast<std::int32_t*>(to);
  if constexpr (Channels == 4) return hn::StoreU(words, Ints{}, first);
  hn::StoreU(hn::LowerHalf(half, words), half, first);
  if constexpr (Channels == 3)
    hn::StoreU(hn::LowerHalf(hn::UpperHalf(half, words)), hn::Half<decltype(half)>{}, first + lanes / 2);
#else
  const hn::Rebind<std::uint8_t, Floats> d;
  const auto v = [&](int c) HWY_ATTR { return hn::DemoteTo(d, hn::NearestInt(pixels[c])); };
  auto* const first = reinterpret_cast<std::uint8_t*>(to);
  if constexpr (Channels == 2) hn::StoreInterleaved2(v(0), v(1), d, first);
  if constexpr (Channels == 3) hn::StoreInterleaved3(v(0), v(1), v(2), d, first);
  if constexpr (Channels == 4) hn::StoreInterleaved4(v(0), v(1), v(2), v(3), d, first);
#endif
}

/// Calls `use(channels)` with a constant from 1 to 4.
template <class Use>
HWY_INLINE void with_channels(int channels, const Use& use) {
  switch (channels) {
    case 1: use(std::integral_constant<int, 1>{}); break;
    case 2: use(std::integral_constant<int, 2>{}); break;
    case 3: use(std::integral_constant<int, 3>{}); break;
    default: use(std::integral_constant<int, 4>{});
  }
}

#endif

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
