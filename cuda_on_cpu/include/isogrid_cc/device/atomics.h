#pragma once

// CUDA's atomics and fences, in all three scopes.

#include "isogrid_cc/device/atomic_access.h"
#include "isogrid_cc/device/floats.h"
#include "isogrid_cc/device/integers.h"

namespace isogrid::cc {

inline bool is_subnormal(float x) { return x != 0 && __builtin_fabsf(x) < __FLT_MIN__; }
inline float flushed(float x) { return is_subnormal(x) ? __builtin_copysignf(0, x) : x; }

/// In global memory, but not in shared memory, a GPU's atomics take subnormal floats for zero.
inline float atomic_float_sum(const float* target, float a, float b) {
  const float sum = __fadd_rn(a, b);
  if (!(is_subnormal(a) || is_subnormal(b) || is_subnormal(sum)) || is_shared(target)) return sum;
  return flushed(__fadd_rn(flushed(a), flushed(b)));
}

enum class AtomicOp { min, max, bit_and, bit_or, bit_xor, increment, decrement, exchange };

/// One type for all the operations, since each instantiation costs every file that is compiled.
template <class Integer>
struct IntegerChange {
  AtomicOp op;
  Integer value;

  Integer operator()(Integer found) const {
    switch (op) {
      case AtomicOp::min: return ::min(found, value);
      case AtomicOp::max: return ::max(found, value);
      case AtomicOp::bit_and: return found & value;
      case AtomicOp::bit_or: return found | value;
      case AtomicOp::bit_xor: return found ^ value;
      case AtomicOp::increment: return found >= value ? 0 : found + 1;
      case AtomicOp::decrement: return found == 0 || found > value ? value : found - 1;
      case AtomicOp::exchange: break;
    }
    return value;
  }
};

template <class Integer>
Integer atomic_change(Integer* target, Scope scope, AtomicOp op, Integer value) {
  const AtomicAccess access =
      op == AtomicOp::min || op == AtomicOp::max ? AtomicAccess::swap : AtomicAccess::update;
  return atomic_update(target, scope, IntegerChange<Integer>{op, value},
                       op == AtomicOp::exchange ? AtomicAccess::exchange : access);
}

ISOGRID_CC_MARK("sum")
ISOGRID_CC_MARK("atomic") inline float atomic_sum(float* target, Scope scope, float value) {
  return atomic_update(target, scope, [=](float found) { return atomic_float_sum(target, found, value); });
}

ISOGRID_CC_MARK("sum")
ISOGRID_CC_MARK("atomic") inline double atomic_sum(double* target, Scope scope, double value) {
  return atomic_update(target, scope, [=](double found) { return __dadd_rn(found, value); });
}

/// Enables an overload for the types that the atomics of 16 bytes take.
template <class T, bool = sizeof(T) == 16 && alignof(T) >= 16>
struct Wide {};
template <class T>
struct Wide<T, true> {
  using Type = T;
};

}  // namespace isogrid::cc

#define ISOGRID_CC_ATOMIC(name, scope, T, op)                                                  \
  inline T name(T* target, T value) {                                                          \
    return atomic_change(target, isogrid::cc::Scope::scope, isogrid::cc::AtomicOp::op, value); \
  }
#define ISOGRID_CC_SUM(suffix, scope, T)                         \
  inline T atomicAdd##suffix(T* target, T value) {               \
    return atomic_sum(target, isogrid::cc::Scope::scope, value); \
  }
#define ISOGRID_CC_SWAP(suffix, scope, T)                                   \
  inline T atomicCAS##suffix(T* target, T expected, T value) {              \
    return atomic_swap(target, isogrid::cc::Scope::scope, expected, value); \
  }

#define ISOGRID_CC_LOGIC(suffix, scope, T)                \
  ISOGRID_CC_ATOMIC(atomicMin##suffix, scope, T, min)     \
  ISOGRID_CC_ATOMIC(atomicMax##suffix, scope, T, max)     \
  ISOGRID_CC_ATOMIC(atomicAnd##suffix, scope, T, bit_and) \
  ISOGRID_CC_ATOMIC(atomicOr##suffix, scope, T, bit_or)   \
  ISOGRID_CC_ATOMIC(atomicXor##suffix, scope, T, bit_xor)

#define ISOGRID_CC_INTEGER(suffix, scope, T)                \
  ISOGRID_CC_LOGIC(suffix, scope, T)                        \
  ISOGRID_CC_ATOMIC(atomicExch##suffix, scope, T, exchange) \
  ISOGRID_CC_SWAP(suffix, scope, T)                         \
  ISOGRID_CC_SUM(suffix, scope, T)

#define ISOGRID_CC_ATOMICS(suffix, scope)                                                             \
  ISOGRID_CC_INTEGER(suffix, scope, int)                                                              \
  ISOGRID_CC_INTEGER(suffix, scope, unsigned)                                                         \
  ISOGRID_CC_INTEGER(suffix, scope, unsigned long long)                                               \
  ISOGRID_CC_LOGIC(suffix, scope, long long)                                                          \
  inline float atomicExch##suffix(float* target, float value) {                                       \
    return __int_as_float(atomicExch##suffix(reinterpret_cast<int*>(target), __float_as_int(value))); \
  }                                                                                                   \
  ISOGRID_CC_ATOMIC(atomicInc##suffix, scope, unsigned, increment)                                    \
  ISOGRID_CC_ATOMIC(atomicDec##suffix, scope, unsigned, decrement)                                    \
  ISOGRID_CC_SUM(suffix, scope, float)                                                                \
  inline unsigned atomicSub##suffix(unsigned* target, unsigned value) {                               \
    return atomicAdd##suffix(target, 0 - value);                                                      \
  }                                                                                                   \
  inline int atomicSub##suffix(int* target, int value) {                                              \
    return atomicAdd##suffix(target, static_cast<int>(0 - static_cast<unsigned>(value)));             \
  }                                                                                                   \
  inline float2 atomicAdd##suffix(float2* target, float2 value) {                                     \
    return {atomicAdd##suffix(&target->x, value.x), atomicAdd##suffix(&target->y, value.y)};          \
  }                                                                                                   \
  inline float4 atomicAdd##suffix(float4* target, float4 value) {                                     \
    return {atomicAdd##suffix(&target->x, value.x), atomicAdd##suffix(&target->y, value.y),           \
            atomicAdd##suffix(&target->z, value.z), atomicAdd##suffix(&target->w, value.w)};          \
  }                                                                                                   \
  /* A template, which gives way to the function that programs for old GPUs define themselves. */     \
  template <class = void>                                                                             \
  ISOGRID_CC_SUM(suffix, scope, double)                                                               \
  template <class T>                                                                                  \
  typename isogrid::cc::Wide<T>::Type atomicExch##suffix(T* target, T value) {                        \
    return isogrid::cc::atomic_swap_wide<T>(target, isogrid::cc::Scope::scope, nullptr, value);       \
  }                                                                                                   \
  template <class T>                                                                                  \
  typename isogrid::cc::Wide<T>::Type atomicCAS##suffix(T* target, T expected, T value) {             \
    return atomic_swap_wide(target, isogrid::cc::Scope::scope, &expected, value);                     \
  }                                                                                                   \
  inline void __threadfence##suffix() { fence(isogrid::cc::Scope::scope); }

ISOGRID_CC_ATOMICS(, device)
ISOGRID_CC_ATOMICS(_block, block)
ISOGRID_CC_ATOMICS(_system, system)
ISOGRID_CC_SWAP(, device, unsigned short)
