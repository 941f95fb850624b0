#pragma once

#include <cstddef>
#include <cstdint>

#include "isogrid/core/math.hpp"

// Loads and stores at any address. On a GPU they take as few instructions as the address allows; on the host
// they are plain copies, which touch the same values.
namespace isogrid::detail {

/// N adjacent values of a row.
template <class T, int N>
struct Run {
  T values[N];

  ISOGRID_HD ISOGRID_INLINE T& operator[](int i) { return values[i]; }
  ISOGRID_HD ISOGRID_INLINE const T& operator[](int i) const { return values[i]; }
};

template <int N, class F>
ISOGRID_HD ISOGRID_INLINE auto make_run(const F& value_at) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return Run<decltype(value_at(0)), N>{{value_at(I)...}};
  }(std::make_integer_sequence<int, N>{});
}

ISOGRID_HD ISOGRID_INLINE bool aligned(const void* address, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

template <class T>
ISOGRID_HD ISOGRID_INLINE T load(const std::byte* address) {
#ifdef __CUDA_ARCH__
  if (aligned(address, alignof(T))) return *reinterpret_cast<const T*>(address);
#endif
  T value;
  __builtin_memcpy(static_cast<void*>(&value), address, sizeof value);
  return value;
}

template <class T>
ISOGRID_HD ISOGRID_INLINE void store(std::byte* address, const T& value) {
#ifdef __CUDA_ARCH__
  if (aligned(address, alignof(T))) {
    *reinterpret_cast<T*>(address) = value;
    return;
  }
#endif
  __builtin_memcpy(address, &value, sizeof value);
}

/// How far `load_wide` may read on either side of its value: to the ends of the aligned words that hold it.
inline constexpr int wide_load_margin = 3;

#ifdef __CUDA_ARCH__

template <class T>
ISOGRID_HD ISOGRID_INLINE T load_wide(const std::byte* address) {
  if constexpr (sizeof(T) % sizeof(uint4) == 0)
    if (aligned(address, sizeof(uint4)))
      return bit_cast<T>(make_run<sizeof(T) / sizeof(uint4)>(
          [&](int i) { return reinterpret_cast<const uint4*>(address)[i]; }));

  // Whole words, shifted into place.
  constexpr int count = (sizeof(T) + 3) / 4;
  const auto skew = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address)) % 4;
  const auto* const first = reinterpret_cast<const unsigned*>(address - skew);
  const auto words =
      make_run<count + 1>([&](int i) { return i < count || skew + sizeof(T) > 4 * count ? first[i] : 0U; });
  const auto shifted =
      make_run<count>([&](int i) { return __funnelshift_r(words[i], words[i + 1], 8 * skew); });
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &shifted, sizeof value);
  return value;
}

/// The stores stream: an output is not read again by the kernel that writes it, so it should leave L2 first.
template <class Word, class T>
__device__ ISOGRID_INLINE bool store_words(std::byte* address, const T& value) {
  if constexpr (sizeof(T) % sizeof(Word) == 0) {
    if (!aligned(address, sizeof(Word))) return false;
    constexpr int count = sizeof(T) / sizeof(Word);
    const auto words = bit_cast<Run<Word, count>>(value);
    unrolled<count>([&](int i) { __stcs(reinterpret_cast<Word*>(address) + i, words[i]); });
  }
  return sizeof(T) % sizeof(Word) == 0;
}

template <class T>
ISOGRID_HD ISOGRID_INLINE void store_wide(std::byte* address, const T& value) {
  using Widest = std::conditional_t<sizeof(T) % sizeof(uint4) == 0, uint4, uint2>;
  if (!store_words<Widest>(address, value) && !store_words<unsigned>(address, value))
    store_words<unsigned char>(address, value);
}

#else

template <class T>
ISOGRID_HD ISOGRID_INLINE T load_wide(const std::byte* address) {
  return load<T>(address);
}

template <class T>
ISOGRID_HD ISOGRID_INLINE void store_wide(std::byte* address, const T& value) {
  store(address, value);
}

#endif

}  // namespace isogrid::detail
