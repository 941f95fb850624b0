#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

// cuRAND's device API: two generators, and the distributions that are drawn from them.

#include <math.h>
#include <string.h>

#include "curand.h"
#include "curand_philox4x32_x.h"
#include "isogrid_cc/libraries/xorwow.h"

#define CURAND_2POW32_INV (2.3283064e-10F)
#define CURAND_2POW32_INV_DOUBLE (2.3283064365386963e-10)
#define CURAND_2POW53_INV_DOUBLE (1.1102230246251565e-16)

// These make numbers over 0 and up to 1.
inline float _curand_uniform(unsigned bits) {
  return static_cast<float>(bits) * CURAND_2POW32_INV + CURAND_2POW32_INV / 2;
}
inline double _curand_uniform_double(unsigned bits) { return (bits + 1.0) * CURAND_2POW32_INV_DOUBLE; }
inline double _curand_uniform_double_hq(unsigned first, unsigned second) {
  return (static_cast<double>(first ^ static_cast<unsigned long long>(second) << 21) + 0.5) *
         CURAND_2POW53_INV_DOUBLE;
}

namespace isogrid::cc::random {

template <class State>
double uniform_of_two_draws(State* state) {
  const unsigned first = curand(state);
  return _curand_uniform_double_hq(first, curand(state));
}

enum Spare { no_spare, spare_normal, spare_log_normal };

/// Box and Muller's method gives two numbers. This returns one, and keeps the other for the next call of its
/// kind.
template <class Real, class DrawPair>
Real one_of_a_pair(Spare kind, int& kept, Real& spare, DrawPair draw_pair) {
  if (kept == kind) {
    kept = no_spare;
    return spare;
  }
  const auto pair = draw_pair();
  kept = kind;
  spare = pair.y;
  return pair.x;
}

}  // namespace isogrid::cc::random

template <class State>
float curand_uniform(State* state) {
  return _curand_uniform(curand(state));
}

inline double curand_uniform_double(curandStateXORWOW* state) {
  return isogrid::cc::random::uniform_of_two_draws(state);
}
inline double curand_uniform_double(curandStatePhilox4_32_10* state) {
  return _curand_uniform_double(curand(state));
}

template <class State>
float2 curand_normal2(State* state) {
  const float radius = sqrtf(-2 * logf(curand_uniform(state)));
  const float angle = 6.2831855F * curand_uniform(state);
  return {radius * sinf(angle), radius * cosf(angle)};
}

template <class State>
double2 curand_normal2_double(State* state) {
  const double radius = sqrt(-2 * log(isogrid::cc::random::uniform_of_two_draws(state)));
  const double angle = 6.283185307179586 * isogrid::cc::random::uniform_of_two_draws(state);
  return {radius * sin(angle), radius * cos(angle)};
}

template <class State>
float2 curand_log_normal2(State* state, float mean, float deviation) {
  const float2 pair = curand_normal2(state);
  return {expf(mean + deviation * pair.x), expf(mean + deviation * pair.y)};
}

template <class State>
double2 curand_log_normal2_double(State* state, double mean, double deviation) {
  const double2 pair = curand_normal2_double(state);
  return {exp(mean + deviation * pair.x), exp(mean + deviation * pair.y)};
}

template <class State>
float curand_normal(State* state) {
  using namespace isogrid::cc::random;
  return one_of_a_pair(spare_normal, state->boxmuller_flag, state->boxmuller_extra,
                       [=] { return curand_normal2(state); });
}

template <class State>
float curand_log_normal(State* state, float mean, float deviation) {
  using namespace isogrid::cc::random;
  return one_of_a_pair(spare_log_normal, state->boxmuller_flag, state->boxmuller_extra,
                       [=] { return curand_log_normal2(state, mean, deviation); });
}

template <class State>
double curand_normal_double(State* state) {
  using namespace isogrid::cc::random;
  return one_of_a_pair(spare_normal, state->boxmuller_flag_double, state->boxmuller_extra_double,
                       [=] { return curand_normal2_double(state); });
}

template <class State>
double curand_log_normal_double(State* state, double mean, double deviation) {
  using namespace isogrid::cc::random;
  return one_of_a_pair(spare_log_normal, state->boxmuller_flag_double, state->boxmuller_extra_double,
                       [=] { return curand_log_normal2_double(state, mean, deviation); });
}

namespace isogrid::cc::random {

/// Hörmann, "The transformed rejection method for generating Poisson random variables" (1993).
template <class State>
unsigned poisson_by_rejection(State* state, double lambda) {
  const double b = 0.931 + 2.53 * sqrt(lambda), a = -0.059 + 0.02483 * b;
  for (;;) {
    const double u = curand_uniform_double(state) - 0.5, v = curand_uniform_double(state),
                 edge = 0.5 - fabs(u);
    const double k = floor((2 * a / edge + b) * u + lambda + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return static_cast<unsigned>(k);
    if (k < 0 || (edge < 0.013 && v > edge)) continue;
    if (log(v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b)) <=
        k * log(lambda) - lambda - lgamma(k + 1))
      return static_cast<unsigned>(k);
  }
}

template <class Four, class Pair>
Four joined(const Pair (&pairs)[2]) {
  return {pairs[0].x, pairs[0].y, pairs[1].x, pairs[1].y};
}

}  // namespace isogrid::cc::random

template <class State>
unsigned curand_poisson(State* state, double lambda) {
  if (lambda > 4000)
    return static_cast<unsigned>(floor(sqrt(lambda) * curand_normal_double(state) + lambda + 0.5));
  if (lambda >= 64) return isogrid::cc::random::poisson_by_rejection(state, lambda);
  unsigned count = 0;
  for (float product = expf(static_cast<float>(lambda)); (product *= curand_uniform(state)) > 1;) ++count;
  return count;
}

// Philox also gives several numbers at a time.

inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
  const uint4 bits = curand4(state);
  return {_curand_uniform(bits.x), _curand_uniform(bits.y), _curand_uniform(bits.z), _curand_uniform(bits.w)};
}
inline double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
  const uint4 bits = curand4(state);
  return {_curand_uniform_double_hq(bits.x, bits.y), _curand_uniform_double_hq(bits.z, bits.w)};
}
inline double4 curand_uniform4_double(curandStatePhilox4_32_10* state) {
  return isogrid::cc::random::joined<double4>({curand_uniform2_double(state), curand_uniform2_double(state)});
}
inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
  return isogrid::cc::random::joined<float4>({curand_normal2(state), curand_normal2(state)});
}
inline double4 curand_normal4_double(curandStatePhilox4_32_10* state) {
  return isogrid::cc::random::joined<double4>({curand_normal2_double(state), curand_normal2_double(state)});
}
inline float4 curand_log_normal4(curandStatePhilox4_32_10* state, float mean, float deviation) {
  return isogrid::cc::random::joined<float4>(
      {curand_log_normal2(state, mean, deviation), curand_log_normal2(state, mean, deviation)});
}
inline double4 curand_log_normal4_double(curandStatePhilox4_32_10* state, double mean, double deviation) {
  return isogrid::cc::random::joined<double4>(
      {curand_log_normal2_double(state, mean, deviation), curand_log_normal2_double(state, mean, deviation)});
}
inline uint4 curand_poisson4(curandStatePhilox4_32_10* state, double lambda) {
  return {curand_poisson(state, lambda), curand_poisson(state, lambda), curand_poisson(state, lambda),
          curand_poisson(state, lambda)};
}

ISOGRID_CC_REFUSED_TYPES("this generator of cuRAND; use XORWOW or Philox", curandStateMRG32k3a,
                         curandStateMRG32k3a_t, curandStateMtgp32, curandStateMtgp32_t, curandStateSobol32,
                         curandStateSobol32_t, curandStateSobol64, curandStateSobol64_t,
                         curandStateScrambledSobol32, curandStateScrambledSobol32_t,
                         curandStateScrambledSobol64, curandStateScrambledSobol64_t);
ISOGRID_CC_REFUSED_CALLS("cuRAND's tables of distributions", curand_discrete, curand_discrete4);

#endif
