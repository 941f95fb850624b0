#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"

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

/// A memcpy at any address. Unfenced, nvcc merges it with the aligned access beside it, into one of bytes.
template <std::size_t Bytes>
ISOGRID_HD ISOGRID_INLINE void copy_unaligned(void* to, const void* from) {
#ifdef __CUDA_ARCH__
  asm volatile("" ::: "memory");
  __builtin_memcpy(to, from, Bytes);
  asm volatile("" ::: "memory");
#else
  __builtin_memcpy(to, from, Bytes);
#endif
}

template <class T>
ISOGRID_HD ISOGRID_INLINE T load(const std::byte* address) {
#ifdef __CUDA_ARCH__
  if (aligned(address, alignof(T))) return *reinterpret_cast<const T*>(address);
#endif
  if constexpr (std::is_default_constructible_v<T>) {
    T value;
    copy_unaligned<sizeof value>(&value, address);
    return value;
  } else {
    return __builtin_bit_cast(T, load<Run<std::byte, sizeof(T)>>(address));
  }
}

template <class T>
ISOGRID_HD ISOGRID_INLINE void store(std::byte* address, const T& value) {
#ifdef __CUDA_ARCH__
  if (aligned(address, alignof(T))) {
    *reinterpret_cast<T*>(address) = value;
    return;
  }
#endif
  copy_unaligned<sizeof value>(address, &value);
}

/// How far `load_wide` may read on either side of its value: to the ends of the aligned words that hold it.
inline constexpr int wide_load_margin = 3;

template <class T>
concept SmallUnsigned = std::is_unsigned_v<T> && sizeof(T) <= 2;

/// `load_biased` gives each integer plus this, as a float. A GPU converts integers at an eighth of the speed
/// at which it adds, but it can drop one into this float's mantissa with a single byte permute.
inline constexpr float integer_bias = 0x1p23f;

/// Asks a GPU's first cache for the line that a later load needs.
ISOGRID_HD ISOGRID_INLINE void prefetch_line([[maybe_unused]] const std::byte* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L1 [%0];" : : "l"(__cvta_generic_to_global(address)));
#endif
}

/// Each hexadecimal digit of `picks` takes one of the eight bytes of `low` and `high`.
ISOGRID_HD ISOGRID_INLINE std::uint32_t permute_bytes(std::uint32_t low, std::uint32_t high, unsigned picks) {
#ifdef __CUDA_ARCH__
  return __byte_perm(low, high, picks);
#else
  const std::uint64_t bytes = std::uint64_t{high} << 32 | low;
  std::uint32_t picked = 0;
  for (int i = 0; i < 4; ++i)
    picked |= static_cast<std::uint32_t>(bytes >> 8 * (picks >> 4 * i & 7) & 0xff) << 8 * i;
  return picked;
#endif
}

/// Number `i` of the small integers in some words, plus `integer_bias`.
template <SmallUnsigned T, class Words>
ISOGRID_HD ISOGRID_INLINE float biased_in(const Words& words, int i) {
  const int byte = i * sizeof(T), picks = sizeof(T) == 1 ? 0x7440 + byte % 4 : 0x7410 + byte % 4 * 0x11;
  return bit_cast<float>(permute_bytes(words[byte / 4], bit_cast<std::uint32_t>(float{integer_bias}), picks));
}

#ifdef __CUDA_ARCH__

template <unsigned Bytes>
__device__ ISOGRID_INLINE auto load_words(const std::byte* address) {
  constexpr unsigned count = (Bytes + 3) / 4;
  if constexpr (Bytes % sizeof(uint4) == 0)
    if (aligned(address, sizeof(uint4)))
      return bit_cast<Run<unsigned, count>>(
          make_run<count / 4>([&](int i) { return __ldca(reinterpret_cast<const uint4*>(address) + i); }));

  // The aligned words that hold the bytes, shifted into place.
  const auto bits = reinterpret_cast<std::uintptr_t>(address);
  const auto* const first = reinterpret_cast<const unsigned*>(bits & ~std::uintptr_t{3});
  const auto skew = static_cast<unsigned>(bits);
  const auto words = make_run<count + 1>(
      [&](unsigned i) { return i < count || skew % 4 > 4 * count - Bytes ? __ldca(first + i) : 0U; });
  return make_run<count>([&](int i) { return __funnelshift_r(words[i], words[i + 1], 8 * skew); });
}

template <class T, int N>
ISOGRID_HD ISOGRID_INLINE Run<T, N> load_wide(const std::byte* address) {
  using Channel = ChannelOf<T>;
  const auto words = load_words<N * sizeof(T)>(address);
  if constexpr (std::integral<Channel> && sizeof(Channel) < 4) {
    Run<T, N> run;
    // Shifts, because the compiler makes a mess of a memcpy into bytes.
    unrolled<N * channels_of<T>>([&](int i) {
      channel(run[i / channels_of<T>], i % channels_of<T>) =
          static_cast<Channel>(words[i * sizeof(Channel) / 4] >> i * sizeof(Channel) % 4 * 8);
    });
    return run;
  } else if constexpr (std::is_default_constructible_v<T>) {
    Run<T, N> run;
    __builtin_memcpy(static_cast<void*>(&run), &words, sizeof run);
    return run;
  } else {
    return make_run<N>([&](int i) { return load<T>(address + i * sizeof(T)); });
  }
}

template <SmallUnsigned T, int N>
ISOGRID_HD ISOGRID_INLINE Run<float, N> load_biased(const std::byte* address) {
  const auto words = load_words<N * sizeof(T)>(address);
  return make_run<N>([&](int i) { return biased_in<T>(words, i); });
}

#else

template <class T, int N>
ISOGRID_HD ISOGRID_INLINE Run<T, N> load_wide(const std::byte* address) {
  return load<Run<T, N>>(address);
}

template <SmallUnsigned T, int N>
ISOGRID_HD ISOGRID_INLINE Run<float, N> load_biased(const std::byte* address) {
  const auto run = load<Run<T, N>>(address);
  return make_run<N>([&](int i) { return static_cast<float>(run[i]) + integer_bias; });
}

#endif

}  // namespace isogrid::detail
