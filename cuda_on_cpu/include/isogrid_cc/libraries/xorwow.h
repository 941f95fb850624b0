#pragma once

// XORWOW: Marsaglia, "Xorshift RNGs" (2003). It is a linear generator of 160 bits, plus a counter.

struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
};
using curandStateXORWOW_t = curandStateXORWOW;
using curandState_t = curandStateXORWOW;
using curandState = curandStateXORWOW;

namespace isogrid::cc::random {

constexpr unsigned xorwow_increment = 362437;

struct XorwowBits {
  unsigned v[5];

  XorwowBits next() const {
    const unsigned oldest = v[0] ^ (v[0] >> 2);
    return {{v[1], v[2], v[3], v[4], v[4] ^ (v[4] << 4) ^ oldest ^ (oldest << 1)}};
  }
};

/// Jumps over numbers, and over subsequences of 2^67 numbers.
XorwowBits xorwow_jump(XorwowBits bits, unsigned long long numbers, unsigned long long subsequences) noexcept;

inline XorwowBits bits_of(const curandStateXORWOW* state) {
  return {{state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]}};
}

inline void advance(curandStateXORWOW* state, XorwowBits bits, unsigned long long numbers) {
  for (int i = 0; i < 5; ++i) state->v[i] = bits.v[i];
  state->d += xorwow_increment * static_cast<unsigned>(numbers);
}

}  // namespace isogrid::cc::random

inline void skipahead(unsigned long long count, curandStateXORWOW* state) {
  isogrid::cc::random::advance(
      state, isogrid::cc::random::xorwow_jump(isogrid::cc::random::bits_of(state), count, 0), count);
}

inline void skipahead_sequence(unsigned long long count, curandStateXORWOW* state) {
  isogrid::cc::random::advance(
      state, isogrid::cc::random::xorwow_jump(isogrid::cc::random::bits_of(state), 0, count), 0);
}

/// The seed is stirred into Marsaglia's first state with cuRAND's constants.
inline void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                        curandStateXORWOW* state) {
  const unsigned low = 1099087573U * (static_cast<unsigned>(seed) ^ 0xaad26b49U);
  const unsigned high = 2591861531U * (static_cast<unsigned>(seed >> 32) ^ 0xf7dcefddU);
  const isogrid::cc::random::XorwowBits first{
      {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
  *state = {};
  state->d = 6615241 + low + high;
  isogrid::cc::random::advance(state, isogrid::cc::random::xorwow_jump(first, offset, subsequence), offset);
}

inline unsigned curand(curandStateXORWOW* state) {
  isogrid::cc::random::advance(state, isogrid::cc::random::bits_of(state).next(), 1);
  return state->v[4] + state->d;
}
