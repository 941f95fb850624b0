// Fetches the taps of a resize by byte permutes. It is included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX3_DL

/// Where the taps of each group lie within 128 bytes, two byte permutes fetch all of them. Masks keep the
/// loads inside the span; a right tap beyond it reads 0, and has no weight.
inline void prepare_windows(LinearTaps& taps, int channels) {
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
  const auto fetch = [&](Index group) HWY_ATTR -> TapPairs<4> {
    const TappedBytes<Windows> bytes{taps.windows[group], reinterpret_cast<const std::byte*>(span),
                                     later_span};
    const auto left = hn::Load(Words{}, taps.permutation + group * lanes);
    return {bytes.pick(left), bytes.pick(hn::Add(left, hn::Set(Words{}, 0x01010101 * Channels)))};
  };

  // Each group is fetched a turn before it is blended, which hides the latency of the masked loads.
  const Index last = (taps.count - 1) / lanes;
  auto current = fetch(0);
  for (Index group = 0; group <= last; ++group) {
    const auto next = fetch(HWY_MIN(group + 1, last));
    use.vector(group * lanes, current);
    current = next;
  }
}

#elif ISOGRID_FUSED_VECTORS

/// Where the taps of every two pixels lie within 16 bytes, one load and one shuffle fetch them. The last
/// loads end with the span; a right tap beyond it is some other byte, and has no weight.
inline void prepare_windows(LinearTaps& taps, int channels) {
  const int last_start = (taps.span * channels) - 16;
  taps.windows_per_group = 0;
  if (last_start < 0) return;
  for (int i = 0; i < round_up(taps.count, lanes); i += 2) {
    const int start = min(taps.offset[i], last_start);
    if (taps.offset[i + 1] + 2 * channels - taps.offset[i] > 16) return;
    taps.starts[i / 2] = start;
    // The first two of each four pixels go into one vector, and the others into the next.
    std::uint32_t* const picks =
        taps.permutation + i / lanes * 2 * lanes + i / 2 % 2 * lanes + i % lanes / 4 * 4;
    for (int k = 0; k < 4; ++k)
      picks[k] = ((taps.offset[i + k % 2] - start + k / 2 * channels) * 0x01010101 + 0x03020100) & 0x0f0f0f0f;
  }
  taps.windows_per_group = 1;
}

template <class D>
HWY_INLINE hn::Vec<D> load_blocks(D d, const std::uint8_t* span, const std::int32_t* start) {
  if constexpr (width_of<D> == 16) {
    return hn::LoadU(d, span + *start);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, load_blocks(half, span, start + width_of<D> / 16), load_blocks(half, span, start));
  }
}

template <int Channels, int Windows, class Use>
HWY_INLINE void permute_bytes(const LinearTaps& taps, const std::uint8_t* span, const std::byte* later_span,
                              Use use) {
  const hn::Repartition<std::uint64_t, Words> d;
  for (Index i = 0, count = taps.count; i < count; i += lanes) {
    __builtin_prefetch(later_span + taps.starts[i / 2]);
    const auto picked = [&](int which) HWY_ATTR {
      return hn::BitCast(d,
                         hn::TableLookupBytes(load_blocks(Bytes{}, span, taps.starts + i / 2 + which),
                                              hn::Load(Words{}, taps.permutation + 2 * i + which * lanes)));
    };
    const auto first = picked(0), second = picked(1);
    use.vector(i, TapPairs<4>{hn::BitCast(Words{}, hn::InterleaveLower(d, first, second)),
                              hn::BitCast(Words{}, hn::InterleaveUpper(d, first, second))});
  }
}

#else

inline void prepare_windows(LinearTaps&, int) {}

#endif

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
