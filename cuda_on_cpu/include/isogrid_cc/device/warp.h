#pragma once

// Barriers, and what the lanes of a warp do together. Each takes the caller's place as a last argument, for
// reports.

#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc {

enum class Shuffle { lane, up, down, flipped };

/// The lane whose value a shuffle gives to the caller. A `width` that is no power of two acts as on a GPU.
inline unsigned shuffle_source(Shuffle kind, unsigned operand, int width) {
  constexpr unsigned lane_bits = warp_size - 1;
  const unsigned lane = lane_id(), segment_bits = static_cast<unsigned>(warp_size - width) & lane_bits;
  const unsigned first = lane & segment_bits, last = first | (lane_bits & ~segment_bits);
  operand &= lane_bits;
  if (kind == Shuffle::lane) return first | (operand & ~segment_bits);
  if (kind == Shuffle::up) return lane >= first + operand ? lane - operand : lane;
  const unsigned wanted = kind == Shuffle::down ? lane + operand : lane ^ operand;
  return wanted <= last ? wanted : lane;
}

// Each of the next five waits until every lane of the mask has made the same call or has returned.

/// The word that `lane` passes, or the caller's own if that lane takes no part.
std::uint32_t shuffle(unsigned mask, std::uint32_t word, unsigned lane, Site site) noexcept
    ISOGRID_CC_PRIMITIVE(shuffle);

void sync_lanes(unsigned mask, Site site) noexcept ISOGRID_CC_PRIMITIVE(sync_lanes);
unsigned ballot(unsigned mask, bool vote, Site site) noexcept ISOGRID_CC_PRIMITIVE(ballot);

/// The lanes that pass the same bits as the caller.
unsigned match(unsigned mask, std::uint64_t bits, Site site) noexcept ISOGRID_CC_PRIMITIVE(match);

enum class Fold { add, min, max, signed_min, signed_max, bit_and, bit_or, bit_xor };
unsigned fold_lanes(unsigned mask, unsigned value, Fold fold, Site site) noexcept
    ISOGRID_CC_PRIMITIVE(fold_lanes);

/// The value that `lane` passes. As on a GPU, it travels a word at a time.
template <class T>
T read_lane(unsigned mask, const T& value, unsigned lane, Site site) {
  static_assert(__is_trivially_copyable(T), "isogrid-cc: a shuffled value must be trivially copyable");
  std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, __builtin_addressof(value), sizeof(T));
  for (std::uint32_t& word : words) word = shuffle(mask, word, lane, site);
  T result = value;
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(result)), words, sizeof(T));
  return result;
}

template <class T>
std::uint64_t bits_of(T value) {
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  return bits;
}

/// A barrier of the aligned run of `warps` warps that holds the caller. It also fills `results` with one
/// value from each of them, which all the lanes of that warp must pass.
void meet_warps(unsigned warps, const void* value, std::size_t bytes, void* results, Site site) noexcept
    ISOGRID_CC_PRIMITIVE(meet_warps);

}  // namespace isogrid::cc

// --- Barriers

[[gnu::always_inline]] inline void __syncthreads(ISOGRID_CC_SITE) { isogrid::cc::barrier(site); }
inline int __syncthreads_count(int vote, ISOGRID_CC_SITE) {
  return isogrid::cc::voting_barrier(vote != 0, site);
}
inline int __syncthreads_or(int vote, ISOGRID_CC_SITE) {
  return __syncthreads_count(vote, site) != 0 ? 1 : 0;
}
inline int __syncthreads_and(int vote, ISOGRID_CC_SITE) {
  return 1 - __syncthreads_or(vote == 0 ? 1 : 0, site);
}
inline void __syncwarp(unsigned mask = ~0U, ISOGRID_CC_SITE) { isogrid::cc::sync_lanes(mask, site); }

// --- Votes

inline unsigned __activemask(ISOGRID_CC_SITE) { return isogrid::cc::active_mask(site); }
inline unsigned __ballot_sync(unsigned mask, int vote, ISOGRID_CC_SITE) {
  return isogrid::cc::ballot(mask, vote != 0, site);
}
inline int __any_sync(unsigned mask, int vote, ISOGRID_CC_SITE) {
  return isogrid::cc::ballot(mask, vote != 0, site) != 0 ? 1 : 0;
}
inline int __all_sync(unsigned mask, int vote, ISOGRID_CC_SITE) {
  return isogrid::cc::ballot(mask, vote == 0, site) == 0 ? 1 : 0;
}
inline int __uni_sync(unsigned mask, int vote, ISOGRID_CC_SITE) {
  return __all_sync(mask, vote, site) | (1 - __any_sync(mask, vote, site));
}

// --- Shuffles and matches

#define ISOGRID_CC_SHUFFLE(name, T, Operand, kind)                                           \
  inline T name(unsigned mask, T value, Operand operand, int width = isogrid::cc::warp_size, \
                ISOGRID_CC_SITE) {                                                           \
    const unsigned source =                                                                  \
        shuffle_source(isogrid::cc::Shuffle::kind, static_cast<unsigned>(operand), width);   \
    return isogrid::cc::read_lane(mask, value, source, site);                                \
  }
#define ISOGRID_CC_SHUFFLES(T)                            \
  ISOGRID_CC_SHUFFLE(__shfl_sync, T, int, lane)           \
  ISOGRID_CC_SHUFFLE(__shfl_up_sync, T, unsigned, up)     \
  ISOGRID_CC_SHUFFLE(__shfl_down_sync, T, unsigned, down) \
  ISOGRID_CC_SHUFFLE(__shfl_xor_sync, T, int, flipped)

#define ISOGRID_CC_EXCHANGES(T)                                                         \
  ISOGRID_CC_SHUFFLES(T)                                                                \
  inline unsigned __match_any_sync(unsigned mask, T value, ISOGRID_CC_SITE) {           \
    return isogrid::cc::match(mask, isogrid::cc::bits_of(value), site);                 \
  }                                                                                     \
  inline unsigned __match_all_sync(unsigned mask, T value, int* all, ISOGRID_CC_SITE) { \
    const unsigned same = __match_any_sync(mask, value, site);                          \
    *all = same == __ballot_sync(mask, 1, site) ? 1 : 0;                                \
    return *all != 0 ? same : 0;                                                        \
  }

ISOGRID_CC_EXCHANGES(int)
ISOGRID_CC_EXCHANGES(unsigned)
ISOGRID_CC_EXCHANGES(long)
ISOGRID_CC_EXCHANGES(unsigned long)
ISOGRID_CC_EXCHANGES(long long)
ISOGRID_CC_EXCHANGES(unsigned long long)
ISOGRID_CC_EXCHANGES(float)
ISOGRID_CC_EXCHANGES(double)

// --- Reductions

#define ISOGRID_CC_REDUCE(word, T, fold)                                                                  \
  inline T __reduce_##word##_sync(unsigned mask, T value, ISOGRID_CC_SITE) {                              \
    return static_cast<T>(fold_lanes(mask, static_cast<unsigned>(value), isogrid::cc::Fold::fold, site)); \
  }

ISOGRID_CC_REDUCE(add, int, add)
ISOGRID_CC_REDUCE(min, int, signed_min)
ISOGRID_CC_REDUCE(max, int, signed_max)
ISOGRID_CC_REDUCE(add, unsigned, add)
ISOGRID_CC_REDUCE(min, unsigned, min)
ISOGRID_CC_REDUCE(max, unsigned, max)
ISOGRID_CC_REDUCE(and, unsigned, bit_and)
ISOGRID_CC_REDUCE(or, unsigned, bit_or)
ISOGRID_CC_REDUCE(xor, unsigned, bit_xor)
