#pragma once

// Philox 4x32-10: Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).

#include "vector_types.h"

struct curandStatePhilox4_32_10 {
  uint4 ctr;  ///< x and y count blocks of four numbers, and z and w subsequences.
  uint4 output;
  uint2 key;
  unsigned STATE;  ///< How many of the block's numbers have been drawn.
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;

inline uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  for (int round = 0; round < 10; ++round) {
    const unsigned long long first = 0xd2511f53ULL * counter.x, second = 0xcd9e8d57ULL * counter.z;
    counter = {static_cast<unsigned>(second >> 32) ^ counter.y ^ key.x, static_cast<unsigned>(second),
               static_cast<unsigned>(first >> 32) ^ counter.w ^ key.y, static_cast<unsigned>(first)};
    key = {key.x + 0x9e3779b9, key.y + 0xbb67ae85};
  }
  return counter;
}

namespace isogrid::cc::random {

inline void advance_counter(curandStatePhilox4_32_10* state, unsigned long long blocks,
                            unsigned long long subsequences) {
  const uint4 before = state->ctr;
  const unsigned long long low = (static_cast<unsigned long long>(before.y) << 32 | before.x) + blocks;
  const unsigned long long high =
      (static_cast<unsigned long long>(before.w) << 32 | before.z) + subsequences + (low < blocks ? 1 : 0);
  state->ctr = {static_cast<unsigned>(low), static_cast<unsigned>(low >> 32), static_cast<unsigned>(high),
                static_cast<unsigned>(high >> 32)};
  state->output = curand_Philox4x32_10(state->ctr, state->key);
}

}  // namespace isogrid::cc::random

inline void skipahead(unsigned long long count, curandStatePhilox4_32_10* state) {
  const unsigned drawn = state->STATE + count % 4;
  state->STATE = drawn % 4;
  isogrid::cc::random::advance_counter(state, count / 4 + drawn / 4, 0);
}

inline void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10* state) {
  isogrid::cc::random::advance_counter(state, 0, count);
}

inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                        curandStatePhilox4_32_10* state) {
  *state = {};
  state->key = {static_cast<unsigned>(seed), static_cast<unsigned>(seed >> 32)};
  state->STATE = offset % 4;
  isogrid::cc::random::advance_counter(state, offset / 4, subsequence);
}

inline unsigned curand(curandStatePhilox4_32_10* state) {
  const uint4 block = state->output;
  const unsigned drawn = state->STATE;
  const unsigned of_first_half = drawn == 0 ? block.x : block.y,
                 of_second_half = drawn == 2 ? block.z : block.w;
  state->STATE = (drawn + 1) % 4;
  if (drawn == 3) isogrid::cc::random::advance_counter(state, 1, 0);
  return drawn < 2 ? of_first_half : of_second_half;
}

inline uint4 curand4(curandStatePhilox4_32_10* state) {
  const uint4 old = state->output;
  isogrid::cc::random::advance_counter(state, 1, 0);
  const uint4 next = state->output;
  if (state->STATE == 0) return old;
  if (state->STATE == 1) return {old.y, old.z, old.w, next.x};
  return state->STATE == 2 ? uint4{old.z, old.w, next.x, next.y} : uint4{old.w, next.x, next.y, next.z};
}
