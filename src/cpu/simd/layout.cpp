// Highway includes this file again for each instruction set.
#include "cpu/simd/layout.hpp"

#include <hwy/cache_control.h>

#include <cstdlib>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/layout.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

template <class T, int Channels>
struct Deinterleave {
  static void run(const std::byte* packed, int count, Planes strip) {
    const hn::ScalableTag<T> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    const auto planes = make_run<Channels>([&](int c) { return reinterpret_cast<T*>(plane_at(strip, c)); });
    const auto split = [&](const void* from, const Run<T*, Channels>& to, int i) HWY_ATTR {
      hn::Vec<decltype(d)> v[4];
      const T* const pixels = static_cast<const T*>(from);
      if constexpr (Channels == 2) hn::LoadInterleaved2(d, pixels, v[0], v[1]);
      if constexpr (Channels == 3) hn::LoadInterleaved3(d, pixels, v[0], v[1], v[2]);
      if constexpr (Channels == 4) hn::LoadInterleaved4(d, pixels, v[0], v[1], v[2], v[3]);
      for (int c = 0; c < Channels; ++c) hn::StoreU(v[c], d, to[c] + i);
    };

    constexpr std::size_t pixel_bytes = Channels * sizeof(T);
    if (count < lanes) {
      T padded[Channels * hn::MaxLanes(d)] = {};
      std::memcpy(padded, packed, count * pixel_bytes);
      split(padded, make_run<Channels>([&](int c) { return padded + c * lanes; }), 0);
      for (int c = 0; c < Channels; ++c) std::memcpy(planes[c], padded + c * lanes, count * sizeof(T));
      return;
    }
    // The last vector overlaps the one before it, so that it ends with the row.
    for (int i = 0; i < count - lanes; i += lanes) {
      // The next strip but one is most likely further along this row.
      for (int line = 0; line < Channels * lanes * int{sizeof(T)}; line += 64)
        __builtin_prefetch(packed + (i + 2 * strip_length) * pixel_bytes + line);
      split(packed + i * pixel_bytes, planes, i);
    }
    split(packed + (count - lanes) * pixel_bytes, planes, count - lanes);
  }
};

template <class T, int Channels>
struct Interleave {
  static void run(Planes strip, int count, std::byte* packed) {
    const hn::ScalableTag<T> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    auto planes = make_run<Channels>([&](int c) { return reinterpret_cast<const T*>(plane_at(strip, c)); });
    const auto join = [&](int i, void* to) HWY_ATTR {
      const auto v = [&](int c) HWY_ATTR { return hn::LoadU(d, planes[c] + i); };
      T* const pixels = static_cast<T*>(to);
      if constexpr (Channels == 2) hn::StoreInterleaved2(v(0), v(1), d, pixels);
      if constexpr (Channels == 3) hn::StoreInterleaved3(v(0), v(1), v(2), d, pixels);
      if constexpr (Channels == 4) hn::StoreInterleaved4(v(0), v(1), v(2), v(3), d, pixels);
    };

    constexpr std::size_t pixel_bytes = Channels * sizeof(T);
    if (count < lanes) {
      T padded[Channels * hn::MaxLanes(d)] = {};
      for (int c = 0; c < Channels; ++c)
        planes[c] = static_cast<T*>(std::memcpy(padded + c * lanes, planes[c], count * sizeof(T)));
      join(0, padded);
      std::memcpy(packed, padded, count * pixel_bytes);
      return;
    }
    for (int i = 0; i < count - lanes; i += lanes) join(i, packed + i * pixel_bytes);
    join(count - lanes, packed + (count - lanes) * pixel_bytes);
  }
};

/// Calls `Routine<T, Channels>::run` for the format. Only the size of a channel matters, not its type.
template <template <class, int> class Routine, class... Args>
void for_format(PixelFormat format, Args... args) {
  using Function = void (*)(Args...);
  static constexpr Function routines[3][3] = {
      {Routine<std::uint8_t, 2>::run, Routine<std::uint8_t, 3>::run, Routine<std::uint8_t, 4>::run},
      {Routine<std::uint16_t, 2>::run, Routine<std::uint16_t, 3>::run, Routine<std::uint16_t, 4>::run},
      {Routine<std::uint32_t, 2>::run, Routine<std::uint32_t, 3>::run, Routine<std::uint32_t, 4>::run}};
  routines[format.channel_bytes / 2][format.channels - 2](args...);
}

/// Only whole cache lines stream. A part of one would cost a partial write to memory.
void stream(const void* from, std::byte* to, std::size_t bytes) {
  constexpr std::size_t line = 64;
  const hn::ScalableTag<std::uint8_t> d;
  const auto* const source = static_cast<const std::uint8_t*>(from);
  const std::size_t head = HWY_MIN(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
  const std::size_t tail = HWY_TARGET == HWY_SCALAR ? head : bytes - (bytes - head) % line;

  if (head > 0) std::memcpy(to, source, head);
  for (std::size_t i = head; i < tail; i += hn::Lanes(d))
    hn::Stream(hn::LoadU(d, source + i), d, reinterpret_cast<std::uint8_t*>(to + i));
  if (tail < bytes) std::memcpy(to + tail, source + tail, bytes - tail);
}

#if HWY_TARGET == HWY_AVX3_DL

constexpr int shuffle_bytes = 64;

void shuffle(const ByteShuffle& pattern, const std::byte* first_unit, int units, std::byte* to) {
  const Index stride = pattern.stride, distance = std::abs(stride);
  const int at_once = pattern.units, size = pattern.size;
  const auto put = [&](int unit, int count, __m512i picks) HWY_ATTR {
    const std::byte* const lowest = first_unit + (stride < 0 ? unit + count - 1 : unit) * stride;
    const __m512i bytes = _mm512_maskz_loadu_epi8(_bzhi_u64(~0ULL, (count - 1) * distance + size), lowest);
    _mm512_mask_storeu_epi8(to + Index{unit} * size, _bzhi_u64(~0ULL, count * size),
                            _mm512_permutexvar_epi8(picks, bytes));
  };
  const __m512i picks = _mm512_load_si512(pattern.picks);
  int unit = 0;
  for (; unit + at_once <= units; unit += at_once) put(unit, at_once, picks);
  // On the way down, the units that are missing would have had the lowest addresses.
  const int rest = units - unit, missing = stride < 0 ? static_cast<int>((at_once - rest) * distance) : 0;
  if (rest > 0) put(unit, rest, _mm512_sub_epi8(picks, _mm512_set1_epi8(static_cast<char>(missing))));
}

#elif ISOGRID_FUSED_VECTORS

constexpr int shuffle_bytes = 16;

/// Whole vectors reach beyond their units, so those near the ends are copied byte by byte.
void shuffle(const ByteShuffle& pattern, const std::byte* first_unit, int units, std::byte* to) {
  const hn::FixedTag<std::uint8_t, shuffle_bytes> d;
  const Index stride = pattern.stride, distance = std::abs(stride), size = pattern.size;
  const int at_once = pattern.units;
  const Index to_lowest = stride < 0 ? (at_once - 1) * stride : 0;
  const auto spare = [&](Index each) { return static_cast<int>(divide_up(shuffle_bytes - size, each)); };
  const int read_beyond = spare(distance), written_beyond = spare(size);
  const int begin = stride < 0 ? min(read_beyond + 1 - at_once, units) : 0;
  const int end = units - (stride < 0 ? written_beyond : max(read_beyond, written_beyond));
  const auto copy_units = [&](int first, int after) {
    for (Index unit = first; unit < after; ++unit)
      for (Index i = 0; i < size; ++i)
        to[unit * size + i] = first_unit[unit * stride + to_lowest + pattern.picks[i]];
  };
  copy_units(0, begin);
  const auto picks = hn::Load(d, pattern.picks);
  int unit = begin;
  for (; unit < end; unit += at_once)
    store_as<std::uint8_t>(
        d, hn::TableLookupBytes(load_as<std::uint8_t>(d, first_unit, unit * stride + to_lowest), picks), to,
        unit * size);
  copy_units(unit, units);
}

#else

constexpr int shuffle_bytes = 0;

#endif

#if ISOGRID_FUSED_VECTORS

/// Zipping the upper half of the rows with the lower, once for each bit of their number, transposes them.
template <class D, int Side>
HWY_INLINE void transpose_square(D d, hn::Vec<D> (&rows)[Side]) {
  HWY_UNROLL(4)
  for (int done = 1; done < Side; done *= 2) {
    hn::Vec<D> zipped[Side];
    HWY_UNROLL(8)
    for (int i = 0; i < Side / 2; ++i) {
      zipped[2 * i] = hn::InterleaveLower(d, rows[i], rows[i + Side / 2]);
      zipped[2 * i + 1] = hn::InterleaveUpper(d, rows[i], rows[i + Side / 2]);
    }
    HWY_UNROLL(16)
    for (int i = 0; i < Side; ++i) rows[i] = zipped[i];
  }
}

/// Pixels of three bytes are spread to four for the while.
template <class Lane, int PixelBytes>
void transpose_as(MemoryRows from, int count, MemoryRows to) {
  const hn::FixedTag<std::uint8_t, 16> bytes;
  const hn::Repartition<Lane, decltype(bytes)> d;
  constexpr int side = hn::MaxLanes(d);
  const auto spread = constant(bytes, [](int i) { return i / 4 * 3 + i % 4; });
  const auto gathered = constant(bytes, [](int i) { return (i / 3 * 4 + i % 3) % 16; });
  for (int next = 0; next < count; next += side) {
    const Index row = min(next, count - side);
    HWY_UNROLL(4)
    for (int col = 0; col < transposed_side; col += side) {
      // The last load ends with the last column.
      const int early = PixelBytes == 3 && col + side == transposed_side ? 4 : 0;
      hn::Vec<decltype(d)> rows[side];
      HWY_UNROLL(16)
      for (int i = 0; i < side; ++i) {
        auto loaded =
            load_as<std::uint8_t>(bytes, from.first + (row + i) * from.pitch, col * PixelBytes - early);
        if constexpr (PixelBytes == 3)
          loaded = hn::TableLookupBytes(loaded, hn::Min(spread + hn::Set(bytes, early), hn::Set(bytes, 15)));
        rows[i] = hn::BitCast(d, loaded);
      }
      transpose_square(d, rows);
      HWY_UNROLL(16)
      for (int i = 0; i < side; ++i) {
        auto turned = hn::BitCast(bytes, rows[i]);
        if constexpr (PixelBytes == 3) turned = hn::TableLookupBytes(turned, gathered);
        store_as<std::uint8_t>(bytes, turned, to.first + (col + i) * to.pitch, row * PixelBytes);
      }
    }
  }
}

void transpose(int pixel_bytes, MemoryRows from, int count, MemoryRows to) {
  static constexpr std::array forms{transpose_as<std::uint8_t, 1>, transpose_as<std::uint16_t, 2>,
                                    transpose_as<std::uint32_t, 3>, transpose_as<std::uint32_t, 4>};
  forms[pixel_bytes - 1](from, count, to);
}

#endif

constexpr LayoutRoutines routines{
    .target = [] { return hwy::TargetName(HWY_TARGET); },
    .deinterleave = for_format<Deinterleave>,
    .interleave = for_format<Interleave>,
    .stream = stream,
    .finish_streaming = hwy::FlushStream,
    .shuffle_bytes = shuffle_bytes,
    .shuffle = ISOGRID_IF_FUSED(shuffle),
    .transpose = ISOGRID_IF_FUSED(transpose),
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::LayoutRoutines& isogrid::detail::layout_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
