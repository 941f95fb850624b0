// Fetches the taps of a resize by byte permutes. It is included once for each instruction set.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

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

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
