#pragma once

// Atomics with a memory order, which PTX's instructions and the `__nv_atomic_*` functions are made of. An
// order is a fence before or after the access.

#include <type_traits>

#include "isogrid_cc/device/atomics.h"
#include "isogrid_cc/device/machine.h"

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace isogrid::cc {

/// The type that the processor moves this many bytes as, in one access.
template <std::size_t bytes>
using Word = std::conditional_t<
    (bytes <= 2), std::conditional_t<bytes == 1, std::uint8_t, std::uint16_t>,
    std::conditional_t<(bytes <= 8), std::conditional_t<bytes == 4, std::uint32_t, unsigned long long>,
                       unsigned long long __attribute__((vector_size(16)))>>;

template <class T>
ISOGRID_CC_ATOMIC_ACCESS T atomic_read(const T* source, Scope scope) {
  may_spin(true);
  announce(source, AtomicAccess::read, scope);
  const Word<sizeof(T)> word = *reinterpret_cast<const volatile Word<sizeof(T)>*>(source);
  return __builtin_bit_cast(T, word);
}

template <class T>
ISOGRID_CC_ATOMIC_ACCESS void atomic_write(T* target, Scope scope, T value) {
  announce(target, AtomicAccess::exchange, scope);
  *reinterpret_cast<volatile Word<sizeof(T)>*>(target) = __builtin_bit_cast(Word<sizeof(T)>, value);
}

/// Makes an access in the scope and with the order that `__NV_` constants name.
template <class Access>
ISOGRID_INLINE auto in_order(int order, int threads, Access access) {
  const Scope scope = threads <= __NV_THREAD_SCOPE_BLOCK ? Scope::block : Scope::device;
  if (order >= __NV_ATOMIC_RELEASE) fence(scope);
  const auto found = access(scope);
  if (order != __NV_ATOMIC_RELAXED && order != __NV_ATOMIC_RELEASE) fence(scope);
  return found;
}

template <class T>
using Given = typename Same<T>::Type;

/// A null `expected` matches any value.
template <class T>
T swap_bits(T* target, Scope scope, const Given<T>* expected, T value) {
  if constexpr (sizeof(T) == 16) {
    return atomic_swap_wide(target, scope, expected, value);
  } else {
    using Bits = Word<sizeof(T)>;
    auto* const word = reinterpret_cast<Bits*>(target);
    const auto bits = __builtin_bit_cast(Bits, value);
    return __builtin_bit_cast(
        T, expected != nullptr
               ? atomic_swap(word, scope, __builtin_bit_cast(Bits, *expected), bits)
               : atomic_update(word, scope, [=](Bits) { return bits; }, AtomicAccess::exchange));
  }
}

}  // namespace isogrid::cc

#define ISOGRID_CC_THREADS int threads = __NV_THREAD_SCOPE_SYSTEM

#define ISOGRID_CC_ORDERED(name, ...)                                                                    \
  template <class T>                                                                                     \
  T __nv_atomic_fetch_##name(T* target, isogrid::cc::Given<T> value, int order, ISOGRID_CC_THREADS) {    \
    return isogrid::cc::in_order(order, threads, [=](isogrid::cc::Scope scope) { return __VA_ARGS__; }); \
  }                                                                                                      \
  template <class T>                                                                                     \
  void __nv_atomic_##name(T* target, isogrid::cc::Given<T> value, int order, ISOGRID_CC_THREADS) {       \
    __nv_atomic_fetch_##name(target, value, order, threads);                                             \
  }

ISOGRID_CC_ORDERED(add, atomic_sum(target, scope, value))
ISOGRID_CC_ORDERED(sub, atomic_sum(target, scope, static_cast<T>(-value)))
ISOGRID_CC_ORDERED(and, atomic_change(target, scope, isogrid::cc::AtomicOp::bit_and, value))
ISOGRID_CC_ORDERED(or, atomic_change(target, scope, isogrid::cc::AtomicOp::bit_or, value))
ISOGRID_CC_ORDERED(xor, atomic_change(target, scope, isogrid::cc::AtomicOp::bit_xor, value))
ISOGRID_CC_ORDERED(min, atomic_update(target, scope, [=](T found) { return value < found ? value : found; }))
ISOGRID_CC_ORDERED(max, atomic_update(target, scope, [=](T found) { return found < value ? value : found; }))

template <class T>
T __nv_atomic_load_n(const T* source, int order, ISOGRID_CC_THREADS) {
  return isogrid::cc::in_order(order, threads,
                               [=](isogrid::cc::Scope scope) { return atomic_read(source, scope); });
}
template <class T>
void __nv_atomic_store_n(T* target, isogrid::cc::Given<T> value, int order, ISOGRID_CC_THREADS) {
  isogrid::cc::in_order(order, threads,
                        [=](isogrid::cc::Scope scope) { return atomic_write(target, scope, value), 0; });
}
template <class T>
T __nv_atomic_exchange_n(T* target, isogrid::cc::Given<T> value, int order, ISOGRID_CC_THREADS) {
  return isogrid::cc::in_order(
      order, threads, [=](isogrid::cc::Scope scope) { return swap_bits(target, scope, nullptr, value); });
}
template <class T>
bool __nv_atomic_compare_exchange_n(T* target, T* expected, isogrid::cc::Given<T> value, bool /*may_fail*/,
                                    int order, int order_of_failure, ISOGRID_CC_THREADS) {
  const T hoped = *expected;
  if (order_of_failure != __NV_ATOMIC_RELAXED)
    order = order >= __NV_ATOMIC_RELEASE ? __NV_ATOMIC_SEQ_CST : __NV_ATOMIC_ACQUIRE;
  *expected = isogrid::cc::in_order(
      order, threads, [&](isogrid::cc::Scope scope) { return swap_bits(target, scope, &hoped, value); });
  return isogrid::cc::same_bits(*expected, hoped);
}

template <class T>
void __nv_atomic_load(const T* source, T* found, int order, ISOGRID_CC_THREADS) {
  *found = __nv_atomic_load_n(source, order, threads);
}
template <class T>
void __nv_atomic_store(T* target, const T* value, int order, ISOGRID_CC_THREADS) {
  __nv_atomic_store_n(target, *value, order, threads);
}
template <class T>
void __nv_atomic_exchange(T* target, const T* value, T* found, int order, ISOGRID_CC_THREADS) {
  *found = __nv_atomic_exchange_n(target, *value, order, threads);
}
template <class T>
bool __nv_atomic_compare_exchange(T* target, T* expected, const T* value, bool may_fail, int order,
                                  int order_of_failure, ISOGRID_CC_THREADS) {
  return __nv_atomic_compare_exchange_n(target, expected, *value, may_fail, order, order_of_failure, threads);
}

inline void __nv_atomic_thread_fence(int order, ISOGRID_CC_THREADS) {
  if (order != __NV_ATOMIC_RELAXED)
    threads <= __NV_THREAD_SCOPE_BLOCK ? __threadfence_block() : __threadfence();
}

#undef ISOGRID_CC_ORDERED
#undef ISOGRID_CC_THREADS
