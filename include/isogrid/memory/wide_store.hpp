#pragma once

#include "isogrid/core/cast.hpp"
#include "isogrid/memory/wide_access.hpp"

// Stores of whole runs, at any address. On a GPU they stream: an output is not read again by the kernel that
// writes it, so it should leave L2 first. On the host they are plain copies.
namespace isogrid::detail {

#ifdef __CUDA_ARCH__

/// The first bytes of some words, at an address that is a multiple of their number.
template <int Bytes>
__device__ ISOGRID_INLINE void store_aligned(std::byte* address, const unsigned* words) {
  if constexpr (Bytes == 1)
    __stcs(reinterpret_cast<unsigned char*>(address), static_cast<unsigned char>(words[0]));
  if constexpr (Bytes == 2)
    __stcs(reinterpret_cast<unsigned short*>(address), static_cast<unsigned short>(words[0]));
  if constexpr (Bytes == 4) __stcs(reinterpret_cast<unsigned*>(address), words[0]);
  if constexpr (Bytes == 8) __stcs(reinterpret_cast<uint2*>(address), uint2{words[0], words[1]});
  if constexpr (Bytes == 16)
    __stcs(reinterpret_cast<uint4*>(address), uint4{words[0], words[1], words[2], words[3]});
}

/// Drops that many bytes from the front, if so told.
template <int Bytes, int N>
__device__ ISOGRID_INLINE void drop_if(bool drops, Run<unsigned, N>& words) {
  unrolled<N - Bytes / 4>([&](int i) { words[i] = drops ? words[i + Bytes / 4] : words[i]; });
}

/// For an address that is no multiple of `Chunk`. Lanes mostly store runs that adjoin, so each takes the
/// first bytes of the next lane's and stores whole chunks. Only the two ends of a row of lanes are stored in
/// pieces.
template <int Chunk, int N>
__device__ ISOGRID_INLINE void store_with_neighbors(std::byte* address, const Run<unsigned, N>& own) {
  constexpr int per_chunk = Chunk / 4;
  const unsigned lanes = __activemask();
  unsigned lane = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  const auto bits = reinterpret_cast<unsigned long long>(address);
  const bool has_next = (__shfl_down_sync(lanes, bits, 1) == bits + 4 * N) & ((lanes >> lane & 2) != 0);
  const bool has_before = (__ballot_sync(lanes, has_next) << 1 >> lane & 1) != 0;
  auto words = make_run<N + per_chunk>(
      [&](int i) { return i < N ? own[i] : __shfl_down_sync(lanes, own[max(i - N, 0)], 1); });

  // Up to the first boundary, in pieces that grow.
  const unsigned head = -static_cast<unsigned>(bits) % Chunk, before = has_before ? 0 : head;
  const unsigned second = own[0] >> 8 * (head & 1);
  if (before & 1) store_aligned<1>(address, own.values);
  if (before & 2) store_aligned<2>(address + (head & 1), &second);
  unrolled<N + per_chunk>(
      [&](int i) { words[i] = __funnelshift_r(words[i], words[min(i + 1, N + per_chunk - 1)], 8 * head); });
  if constexpr (Chunk > 4) {
    if (before & 4) store_aligned<4>(address + (head & 3), words.values);
    drop_if<4>(head & 4, words);
  }
  if constexpr (Chunk > 8) {
    if (before & 8) store_aligned<8>(address + (head & 7), words.values);
    drop_if<8>(head & 8, words);
  }

  unrolled<N / per_chunk>([&](int i) {
    if (has_next || i + 1 < N / per_chunk)
      store_aligned<Chunk>(address + head + i * Chunk, &words[i * per_chunk]);
  });

  // From the last boundary on, in pieces that shrink.
  const unsigned tail = has_next ? 0 : Chunk - head;
  std::byte* const last = address + head + 4 * N - Chunk;
  auto rest = make_run<per_chunk>([&](int i) { return words[N - per_chunk + i]; });
  if constexpr (Chunk > 8) {
    if (tail & 8) store_aligned<8>(last, rest.values);
    drop_if<8>(tail & 8, rest);
  }
  if constexpr (Chunk > 4) {
    if (tail & 4) store_aligned<4>(last + (tail & 8), rest.values);
    drop_if<4>(tail & 4, rest);
  }
  const unsigned final = rest[0] >> 8 * (tail & 2);
  if (tail & 2) store_aligned<2>(last + (tail & 12), rest.values);
  if (tail & 1) store_aligned<1>(last + (tail & 14), &final);
}

template <class T>
ISOGRID_HD ISOGRID_INLINE void store_wide(std::byte* address, const T& value) {
  if constexpr (sizeof(T) % 4 == 0) {
    constexpr int chunk = std::gcd(sizeof(T), std::size_t{16});
    const auto words = bit_cast<Run<unsigned, sizeof(T) / 4>>(value);
    if (aligned(address, chunk))
      unrolled<sizeof(T) / chunk>(
          [&](int i) { store_aligned<chunk>(address + i * chunk, &words[i * chunk / 4]); });
    else if (sizeof(T) > 16)
      store_with_neighbors<chunk>(address, words);
    else if (aligned(address, 4))  // The cache merges the words of short runs.
      unrolled<sizeof(T) / 4>([&](int i) { store_aligned<4>(address + 4 * i, &words[i]); });
    else
      store_with_neighbors<4>(address, words);
  } else {
    store(address, value);
  }
}

/// `saturate_cast` of floats to bytes, four to a word. Each instruction converts and packs two.
template <class Floats, int N>
ISOGRID_HD ISOGRID_INLINE void store_as_bytes(std::byte* address, const Run<Floats, N>& run) {
  constexpr int channels = channels_of<Floats>;
  store_wide(address, make_run<N * channels / 4>([&](int word) {
               unsigned packed = 0;
               unrolled<2>([&](int half) {
                 const auto whole = [&](int i) {
                   return __float2int_rn(channel(run[i / channels], i % channels));
                 };
                 asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
                     : "+r"(packed)
                     : "r"(whole(4 * word + 3 - 2 * half)), "r"(whole(4 * word + 2 - 2 * half)));
               });
               return packed;
             }));
}

#else

template <class T>
ISOGRID_HD ISOGRID_INLINE void store_wide(std::byte* address, const T& value) {
  store(address, value);
}

template <class Floats, int N>
ISOGRID_HD ISOGRID_INLINE void store_as_bytes(std::byte* address, const Run<Floats, N>& run) {
  store(address, make_run<N>([&](int i) { return saturate_cast<std::uint8_t>(run[i]); }));
}

#endif

}  // namespace isogrid::detail
