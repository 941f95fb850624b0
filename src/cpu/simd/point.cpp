// Highway includes this file again for each instruction set.
#include "cpu/simd/point.hpp"

#include "isogrid/ops/color.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/point.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd/vectors-inl.hpp"
// It builds on the file above.
#include "cpu/simd/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {
namespace {

void cast(const std::byte* from, int channel_bytes, int count, Destination to) {
  with_channel(channel_bytes, [&]<class From>(From) HWY_ATTR {
    with_channel(to.channel_bytes, [&]<class To>(To) HWY_ATTR {
      store_each<To, float>(count, to.first,
                            [=](auto d, Index i) HWY_ATTR { return load_as<From>(d, from, i); });
    });
  });
}

template <class From>
void scale(const std::byte* from, float unit, int count, Destination to) {
  with_channel(to.channel_bytes, [&]<class To>(To) HWY_ATTR {
    store_each<To, float>(count, to.first, [=](auto d, Index i) HWY_ATTR {
      return hn::Mul(load_as<From>(d, from, i), hn::Set(d, unit));
    });
  });
}

void scale_words(const std::byte* from, bool is_signed, float unit, int count, Destination to) {
  (is_signed ? scale<std::int16_t> : scale<std::uint16_t>)(from, unit, count, to);
}

template <class T, int Channels>
HWY_FLATTEN void gray_of(const std::byte* packed, int count, std::byte* to) {
  store_each<T, float>(count, to, [=]<class D>(D d, Index i) HWY_ATTR {
    const std::byte* const first = packed + i * Index{Channels * sizeof(T)};
    const auto luma = [&](auto red, auto green, auto blue) HWY_ATTR {
      return fused(d, hn::Set(d, static_cast<float>(Gray::red)), hn::Sub(red, green),
                   fused(d, hn::Set(d, static_cast<float>(Gray::blue)), hn::Sub(blue, green), green));
    };
    if constexpr (width_of<D> == 1) {
      return luma(load_as<T>(d, first, 0), load_as<T>(d, first, 1), load_as<T>(d, first, 2));
    } else {
#if ISOGRID_FUSED_VECTORS
      const PixelVectors<3> rgb = load_colors<T, Channels>(first);
      return luma(rgb[0], rgb[1], rgb[2]);
#else
      float values[width_of<D>];
      for (int k = 0; k < width_of<D>; ++k)
        values[k] = Gray{}(saturate_cast<float>(load<Vec<T, Channels>>(first + k * Channels * sizeof(T))));
      return hn::LoadU(d, values);
#endif
    }
  });
}

void gray(PixelFormat format, const std::byte* packed, int count, std::byte* to) {
  with_channel(format.channel_bytes, [&]<class T>(T) HWY_ATTR {
    (format.channels == 3 ? gray_of<T, 3> : gray_of<T, 4>)(packed, count, to);
  });
}

#ifdef ISOGRID_X86

/// One byte of the entries of a vector of indexes.
HWY_INLINE hn::Vec<Bytes> bytes_at(const std::uint8_t* plane, hn::Vec<Bytes> indexes) {
  const Bytes d;
#if HWY_TARGET == HWY_AVX3_DL
  const auto half = [&](int first) HWY_ATTR {
    return _mm512_permutex2var_epi8(hn::Load(d, plane + first).raw, indexes.raw,
                                    hn::Load(d, plane + first + 64).raw);
  };
  return {_mm512_mask_blend_epi8(_mm512_movepi8_mask(indexes.raw), half(0), half(128))};
#else
  // A shuffle looks at the low four bits of an index, and gives 0 if the highest is set.
  auto found = hn::Zero(d);
  HWY_UNROLL(16)
  for (int first = 0; first < 256; first += 16) {
    found |= hn::TableLookupBytesOr0(hn::LoadDup128(d, plane + first),
                                     hn::SaturatedAdd(indexes, hn::Set(d, 0x70)));
    indexes -= hn::Set(d, 16);
  }
  return found;
#endif
}

int look_up(const BytePlanes& table, int entry_bytes, const std::byte* from, int count, std::byte* to) {
  const Bytes d;
  constexpr int width = width_of<Bytes>;
  int i = 0;
  for (; entry_bytes == 1 && i + width <= count; i += width)
    store_as<std::uint8_t>(d, bytes_at(table.planes[0], load_as<std::uint8_t>(d, from, i)), to, i);
#if HWY_TARGET == HWY_AVX3_DL
  const hn::Repartition<std::uint16_t, Bytes> pairs;
  // Zipping works within blocks of 16 bytes, so the indexes are put in the order that it will undo.
  const auto order = hn::IndicesFromVec(Ints{}, constant(Ints{}, [](int k) { return k % 4 * 4 + k / 4; }));
  for (; entry_bytes == 4 && i + width <= count; i += width) {
    const auto indexes =
        hn::BitCast(d, hn::TableLookupLanes(load_as<std::int32_t>(Ints{}, from + i, 0), order));
    hn::Vec<decltype(pairs)> zipped[2][2];
    HWY_UNROLL(2)
    for (int half = 0; half < 2; ++half) {
      const auto low = bytes_at(table.planes[2 * half], indexes),
                 high = bytes_at(table.planes[2 * half + 1], indexes);
      zipped[0][half] = hn::BitCast(pairs, hn::InterleaveLower(d, low, high));
      zipped[1][half] = hn::BitCast(pairs, hn::InterleaveUpper(d, low, high));
    }
    const hn::Vec<decltype(pairs)> entries[] = {hn::InterleaveLower(pairs, zipped[0][0], zipped[0][1]),
                                                hn::InterleaveUpper(pairs, zipped[0][0], zipped[0][1]),
                                                hn::InterleaveLower(pairs, zipped[1][0], zipped[1][1]),
                                                hn::InterleaveUpper(pairs, zipped[1][0], zipped[1][1])};
    store_as<std::uint16_t>(pairs, entries, to, 2 * Index{i});
  }
#endif
  return i;
}

#else

int look_up(const BytePlanes&, int, const std::byte*, int, std::byte*) { return 0; }

#endif

constexpr PointRoutines routines{
    .cast = cast,
    .scale_words = scale_words,
    .gray = gray,
    .look_up = look_up,
};

}  // namespace
}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
const isogrid::detail::PointRoutines& isogrid::detail::point_routines(InstructionSet set) {
  return ISOGRID_FOR_INSTRUCTION_SET(set, routines);
}
#endif
