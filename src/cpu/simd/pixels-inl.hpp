// Vectors with a small packed pixel in each lane. It is included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

#if ISOGRID_FUSED_VECTORS

/// Eight bytes for each pixel. Its left tap starts at the first, and its right tap at byte `Right`.
template <int Right>
struct TapPairs {
  hn::Vec<Words> low, high;

  HWY_INLINE hn::Vec<Words> left() const { return low; }

  HWY_INLINE hn::Vec<Words> right() const {
    if constexpr (Right == 4)
      return high;
    else
      return hn::Or(hn::ShiftRight<8 * Right>(low), hn::ShiftLeft<32 - 8 * Right>(high));
  }
};

/// Eight bytes from each of the first two of every four offsets. Plain loads beat a gather on every processor
/// measured.
template <class D>
HWY_INLINE hn::Vec<D> load_eights(D d, const std::uint8_t* row, const std::int32_t* offset) {
  const hn::Half<D> half;
  if constexpr (width_of<D> == 16) {
#ifdef ISOGRID_X86
    const __m128 first = _mm_castsi128_ps(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(row + offset[0])));
    return {_mm_castps_si128(_mm_loadh_pi(first, reinterpret_cast<const __m64*>(row + offset[1])))};
#else
    return hn::Combine(d, hn::LoadU(half, row + offset[1]), hn::LoadU(half, row + offset[0]));
#endif
  } else {
    return hn::Combine(d, load_eights(half, row, offset + width_of<D> / 8), load_eights(half, row, offset));
  }
}

template <int PixelBytes>
HWY_INLINE TapPairs<PixelBytes> load_pairs(const std::uint8_t* row, const std::int32_t* offset) {
  const Floats d;
  const auto first = hn::BitCast(d, load_eights(Bytes{}, row, offset)),
             second = hn::BitCast(d, load_eights(Bytes{}, row, offset + 2));
#ifdef ISOGRID_X86
  // These work within blocks of 16 bytes.
  const hn::Vec<Floats> low{ISOGRID_X86(shuffle_ps)(first.raw, second.raw, 0x88)},
      high{ISOGRID_X86(shuffle_ps)(first.raw, second.raw, 0xdd)};
#else
  const auto low = hn::ConcatEven(d, second, first), high = hn::ConcatOdd(d, second, first);
#endif
  return {hn::BitCast(Words{}, low), hn::BitCast(Words{}, high)};
}

/// One byte of each word.
template <int Byte>
HWY_INLINE hn::Vec<Ints> byte_of(hn::Vec<Words> words) {
  if constexpr (Byte == 0) return hn::BitCast(Ints{}, words & hn::Set(Words{}, 0xff));
  if constexpr (Byte == 3) return hn::BitCast(Ints{}, hn::ShiftRight<24>(words));
  // The indexes of a shuffle count within each 16 bytes.
  const auto picks = constant(Words{}, [](int i) { return 0x80808000 + i % 4 * 4 + Byte; });
  return hn::BitCast(Ints{}, hn::TableLookupBytesOr0(words, picks));
}

#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL

/// The same plus `integer_bias`, in one instruction.
template <int Byte>
HWY_INLINE hn::Vec<Floats> biased_byte(hn::Vec<Words> words) {
  const auto picks = constant(Words{}, [](int i) { return i % 4 * 4 + Byte; });
  return {_mm512_castsi512_ps(_mm512_mask_shuffle_epi8(_mm512_castps_si512(_mm512_set1_ps(integer_bias)),
                                                       0x1111111111111111, words.raw, picks.raw))};
}

#endif

/// `lerp` between the two taps, for a channel of one byte.
template <int Channel, int Right>
HWY_INLINE hn::Vec<Floats> lerp_bytes(const TapPairs<Right>& taps, hn::Vec<Floats> weight) {
  const Floats d;
  constexpr int right = Right + Channel;
  const auto with_right = right < 4 ? taps.low : taps.high;
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
  const auto a = biased_byte<Channel>(taps.low), b = biased_byte<right % 4>(with_right);
  return hn::MulAdd(weight, b - a, a - hn::Set(d, integer_bias));
#else
  const auto a = byte_of<Channel>(taps.low), b = byte_of<right % 4>(with_right);
  return hn::MulAdd(weight, hn::ConvertTo(d, b - a), hn::ConvertTo(d, a));
#endif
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
