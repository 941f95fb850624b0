// What all the routines build on. It is included once for each instruction set.
#include <hwy/highway.h>

#include <array>
#include <concepts>
#include <cstring>

#ifndef ISOGRID_FOR_INSTRUCTION_SET
// Highway leaves out the sets that another processor has, and those below what -march assumes.
#if HWY_TARGETS & HWY_AVX2
#define ISOGRID_FOR_AVX2(name) N_AVX2::name
#else
#define ISOGRID_FOR_AVX2(name) HWY_STATIC_DISPATCH(name)
#endif
#if HWY_TARGETS & HWY_AVX3
#define ISOGRID_FOR_AVX512(name) N_AVX3::name
#else
#define ISOGRID_FOR_AVX512(name) ISOGRID_FOR_AVX2(name)
#endif
#if HWY_TARGETS & HWY_AVX3_DL
#define ISOGRID_FOR_VBMI(name) N_AVX3_DL::name
#else
#define ISOGRID_FOR_VBMI(name) ISOGRID_FOR_AVX512(name)
#endif
#define ISOGRID_FOR_INSTRUCTION_SET(set, name)                     \
  ((set) == InstructionSet::avx512_vbmi ? ISOGRID_FOR_VBMI(name)   \
   : (set) == InstructionSet::avx512    ? ISOGRID_FOR_AVX512(name) \
   : (set) == InstructionSet::avx2      ? ISOGRID_FOR_AVX2(name)   \
                                        : HWY_STATIC_DISPATCH(name))
#endif

// Without FMA, Highway's MulAdd rounds twice. Such targets have only the simplest routines.
#undef ISOGRID_FUSED_VECTORS
#define ISOGRID_FUSED_VECTORS (HWY_NATIVE_FMA && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128)

#undef ISOGRID_IF_FUSED
#if ISOGRID_FUSED_VECTORS
#define ISOGRID_IF_FUSED(routine) routine
#else
#define ISOGRID_IF_FUSED(routine) nullptr
#endif

// An intrinsic for whole vectors, where Highway has no operation for the instruction.
#undef ISOGRID_X86
#if HWY_TARGET == HWY_AVX2
#define ISOGRID_X86(name) _mm256_##name
#elif HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX3_DL
#define ISOGRID_X86(name) _mm512_##name
#endif

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Ints = hn::ScalableTag<std::int32_t>;
using Words = hn::ScalableTag<std::uint32_t>;
using Bytes = hn::ScalableTag<std::uint8_t>;
inline constexpr int lanes = hn::MaxLanes(Floats{});

/// The channels of one pixel are the lanes of a vector.
using PixelLanes = hn::CappedTag<float, 4>;

template <class D>
inline constexpr int width_of = hn::MaxLanes(D{});

/// The vector whose lane i is `Lane{}(i)`.
template <class D, class Lane>
HWY_INLINE hn::Vec<D> constant(D d, Lane) {
  static constexpr auto table = [] {
    std::array<hn::TFromD<D>, width_of<D>> values{};
    for (int i = 0; i < width_of<D>; ++i) values[i] = static_cast<hn::TFromD<D>>(Lane{}(i));
    return values;
  }();
  return hn::LoadU(d, table.data());
}

/// Calls `use(T{})` with the type of channels of that size.
template <class Use>
HWY_INLINE void with_channel(int bytes, const Use& use) {
  if (bytes == 1)
    use(std::uint8_t{});
  else if (bytes == 2)
    use(std::uint16_t{});
  else
    use(float{});
}

/// Values from `i` on, which have the type of the vector's lanes or a narrower one.
template <class Stored, class D>
HWY_INLINE hn::Vec<D> load_as(D d, const std::byte* plane, Index i) {
  const std::byte* const from = plane + i * Index{sizeof(Stored)};
  const hn::Rebind<Stored, D> narrow;
  // Highway takes the address of a single lane to be aligned.
  const auto stored = width_of<D> == 1 ? hn::Set(narrow, load<Stored>(from))
                                       : hn::LoadU(narrow, reinterpret_cast<const Stored*>(from));
  if constexpr (std::same_as<Stored, hn::TFromD<D>>)
    return stored;
  else if constexpr (std::same_as<hn::TFromD<D>, float>)
    return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>{}, stored));
  else
    return hn::PromoteTo(d, stored);
}

/// Rounds once, as the definitions do, on a processor without the instruction too.
template <class D>
HWY_INLINE hn::Vec<D> fused([[maybe_unused]] D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> sum) {
#if ISOGRID_FUSED_VECTORS
  return hn::MulAdd(a, b, sum);
#else
  hn::TFromD<D> terms[3][width_of<D>];
  hn::StoreU(a, d, terms[0]);
  hn::StoreU(b, d, terms[1]);
  hn::StoreU(sum, d, terms[2]);
  for (int i = 0; i < width_of<D>; ++i) terms[2][i] = isogrid::fma(terms[0][i], terms[1][i], terms[2][i]);
  return hn::LoadU(d, terms[2]);
#endif
}

template <class D>
HWY_INLINE hn::Vec<D> lerp(D d, hn::Vec<D> a, hn::Vec<D> b, hn::Vec<D> weight) {
  return fused(d, weight, hn::Sub(b, a), a);
}

/// Divides unsigned integers by `1 << shift`, and rounds to even.
template <class D>
HWY_INLINE hn::Vec<D> rounded_shift(D d, hn::Vec<D> values, int shift) {
  const auto odd = hn::And(hn::ShiftRightSame(values, shift), hn::Set(d, 1));
  const auto under_half = hn::Set(d, static_cast<hn::TFromD<D>>((1 << (shift - 1)) - 1));
  return hn::ShiftRightSame(hn::Add(hn::Add(values, under_half), odd), shift);
}

/// Signed integers that saturate to 8 or 16 unsigned bits as the values do. Unsigned ones are in that range.
template <class D>
HWY_INLINE hn::Vec<hn::RebindToSigned<D>> to_saturate(D d, hn::Vec<D> values) {
  if constexpr (std::same_as<hn::TFromD<D>, float>) {
#ifdef ISOGRID_X86
    // A NaN passes the minimum, and becomes the lowest integer.
    return {ISOGRID_X86(cvtps_epi32)(ISOGRID_X86(min_ps)(hn::Set(d, 65535).raw, values.raw))};
#else
    return hn::NearestInt(
        hn::IfThenElseZero(hn::Gt(values, hn::Zero(d)), hn::Min(values, hn::Set(d, 65535))));
#endif
  } else {
    return hn::BitCast(hn::RebindToSigned<D>{}, values);
  }
}

/// Stores values from `i` on, as the type of the lanes or saturated to a narrower one.
template <class Stored, class D>
HWY_INLINE void store_as(D d, hn::Vec<D> values, std::byte* plane, Index i) {
  std::byte* const to = plane + i * Index{sizeof(Stored)};
  const hn::Rebind<Stored, D> narrow;
  if constexpr (width_of<D> == 1) {
    store(to, saturate_cast<Stored>(hn::GetLane(values)));
  } else if constexpr (std::same_as<Stored, hn::TFromD<D>>) {
    hn::StoreU(values, d, reinterpret_cast<Stored*>(to));
  } else {
    // Highway 1.0's own saturation from 32 to 8 bits fails above 32,767.
    const auto highest = hn::Set(hn::RebindToSigned<D>{}, std::numeric_limits<Stored>::max());
    hn::StoreU(hn::DemoteTo(narrow, hn::Min(to_saturate(d, values), highest)), narrow,
               reinterpret_cast<Stored*>(to));
  }
}

#ifdef ISOGRID_X86

/// The packing instructions work within blocks of 16 bytes. This puts the parts of `Sources` vectors in
/// order.
template <int Sources, class Raw>
HWY_INLINE void store_packed(Raw blocks, std::byte* to) {
  const auto order = constant(Ints{}, [](int i) {
    constexpr int in_block = 4 / Sources, in_source = lanes / Sources;
    return i % in_source / in_block * 4 + i / in_source * in_block + i % in_block;
  });
  hn::StoreU(hn::TableLookupLanes(hn::Vec<Ints>{blocks}, hn::IndicesFromVec(Ints{}, order)), Ints{},
             reinterpret_cast<std::int32_t*>(to));
}

#endif

/// The same for adjacent vectors, of which four are narrowed together.
template <class Stored, class D, int N>
HWY_INLINE void store_as(D d, const hn::Vec<D> (&values)[N], std::byte* plane, Index i) {
#ifdef ISOGRID_X86
  constexpr int ratio = sizeof(hn::TFromD<D>) / sizeof(Stored);
  if constexpr (N % 4 == 0 && ratio > 1) {
    const auto raw = [&](int k) HWY_ATTR { return to_saturate(d, values[k]).raw; };
    const auto to = [&](int k) { return plane + (i + k * width_of<D>)*Index{sizeof(Stored)}; };
    if constexpr (ratio == 4) {
      HWY_UNROLL(2)
      for (int k = 0; k < N; k += 4)
        store_packed<4>(ISOGRID_X86(packus_epi16)(ISOGRID_X86(packs_epi32)(raw(k), raw(k + 1)),
                                                  ISOGRID_X86(packs_epi32)(raw(k + 2), raw(k + 3))),
                        to(k));
    } else {
      HWY_UNROLL(4)
      for (int k = 0; k < N; k += 2)
        store_packed<2>(sizeof(Stored) == 1 ? ISOGRID_X86(packus_epi16)(raw(k), raw(k + 1))
                                            : ISOGRID_X86(packus_epi32)(raw(k), raw(k + 1)),
                        to(k));
    }
    return;
  }
#endif
  HWY_UNROLL(8)
  for (int k = 0; k < N; ++k) store_as<Stored>(d, values[k], plane, i + k * width_of<D>);
}

/// Stores `count` values. `kernel(d, i, vectors)` fills an array of adjacent vectors of `Lane`s from value
/// `i` on: a whole `Group` where it can, which hides the latency of each step. The last may overlap those
/// before them, so no kernel may read what it writes.
template <class Stored, class Lane, int Group = 4, class Kernel>
HWY_INLINE void store_vectors(Index count, std::byte* to, const Kernel& kernel) {
  const auto put = [&]<class D, int N>(D d, std::integral_constant<int, N>, Index i) HWY_ATTR {
    hn::Vec<D> values[N];
    kernel(d, i, values);
    store_as<Stored>(d, values, to, i);
  };
  const hn::ScalableTag<Lane> d;
  constexpr int width = hn::MaxLanes(d), step = Group * width;
  Index i = 0;
  if (width == 1 || count < width) {
    for (; i < count; ++i) put(hn::CappedTag<Lane, 1>{}, std::integral_constant<int, 1>{}, i);
  } else if constexpr (width > 1) {
    for (; count >= step && i + step / 2 < count; i += step)
      put(d, std::integral_constant<int, Group>{}, HWY_MIN(i, count - step));
    for (; i < count; i += width) put(d, std::integral_constant<int, 1>{}, HWY_MIN(i, count - width));
  }
}

/// Calls `update(vector, place)` for each vector of such an array, which starts at value `i`.
template <class D, int N, class Update>
HWY_INLINE void each_vector(D, Index i, hn::Vec<D> (&values)[N], const Update& update) {
  HWY_UNROLL(8)
  for (int k = 0; k < N; ++k) update(values[k], i + k * width_of<D>);
}

/// `store_vectors`, where `vector(d, i)` gives one.
template <class Stored, class Lane, class Vector>
HWY_INLINE HWY_FLATTEN void store_each(Index count, std::byte* to, const Vector& vector) {
  store_vectors<Stored, Lane>(count, to, [&](auto d, Index i, auto& values) HWY_ATTR {
    each_vector(d, i, values, [&](auto& value, Index at) HWY_ATTR { value = vector(d, at); });
  });
}

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
