#pragma once

// Atomics on global and shared memory. As in CUDA, each is atomic for the whole device, returns the value
// that it found, and orders no other access: a fence does that.

#ifndef __CUDACC_RTC__
#include <atomic>
#endif

#include "isogrid/core/standard.hpp"
#include "isogrid/kernel/engine.hpp"

#ifdef ISOGRID_CHECK
extern "C" void isogrid_check_fence(int scope);
#endif

namespace isogrid {
namespace detail {

template <class T>
concept AtomicNumber = std::is_arithmetic_v<T> && !std::is_const_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class T>
concept AtomicInteger = AtomicNumber<T> && std::integral<T>;

// The types that CUDA's atomics are declared for.
template <class T>
using AtomicBits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <class T>
using AtomicOrdered =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<AtomicBits<T>>, AtomicBits<T>>;

template <class T>
ISOGRID_HD AtomicBits<T> atomic_bits(T value) {
  return std::bit_cast<AtomicBits<T>>(value);
}

template <class T>
ISOGRID_HD AtomicBits<T>* atomic_address(T& target) {
  return reinterpret_cast<AtomicBits<T>*>(&target);
}

#ifndef __CUDACC_RTC__
/// A thread whose atomics change nothing may be waiting for another, which must then get its turn.
template <class T>
T poll_if(bool unchanged, T found) {
  if (unchanged) engine::poll();
  return found;
}
#endif

}  // namespace detail

template <class T>
  requires detail::AtomicNumber<std::remove_const_t<T>>
ISOGRID_HD std::remove_const_t<T> atomic_load(T& target) {
#ifdef __CUDA_ARCH__
  return *static_cast<const volatile T*>(&target);
#else
  using Value = std::remove_const_t<T>;
  return detail::poll_if(true, std::atomic_ref(const_cast<Value&>(target)).load());
#endif
}

template <detail::AtomicNumber T>
ISOGRID_HD void atomic_store(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  *static_cast<volatile T*>(&target) = value;
#else
  std::atomic_ref(target).store(value, std::memory_order_release);
#endif
}

template <detail::AtomicNumber T>
ISOGRID_HD T atomic_exchange(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return std::bit_cast<T>(atomicExch(detail::atomic_address(target), detail::atomic_bits(value)));
#else
  const T found = std::atomic_ref(target).exchange(value);
  return detail::poll_if(found == value, found);
#endif
}

/// Stores `value` if the target has the bits of `expected`.
template <detail::AtomicNumber T>
ISOGRID_HD T atomic_cas(T& target, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return std::bit_cast<T>(
      atomicCAS(detail::atomic_address(target), detail::atomic_bits(expected), detail::atomic_bits(value)));
#else
  const bool stored = std::atomic_ref(target).compare_exchange_strong(expected, value);
  return detail::poll_if(!stored || expected == value, expected);
#endif
}

template <detail::AtomicNumber T>
ISOGRID_HD T atomic_add(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::integral<T>) {
    return static_cast<T>(atomicAdd(detail::atomic_address(target), detail::atomic_bits(value)));
  } else {
    return atomicAdd(&target, value);
  }
#else
  return detail::poll_if(value == 0, std::atomic_ref(target).fetch_add(value));
#endif
}

template <detail::AtomicNumber T>
ISOGRID_HD T atomic_sub(T& target, std::type_identity_t<T> value) {
  if constexpr (std::integral<T>) {
    return isogrid::atomic_add(target, static_cast<T>(0U - detail::atomic_bits(value)));
  } else {
    return isogrid::atomic_add(target, -value);
  }
}

namespace detail {

/// Stores `value` unless the target is at least as far out. A NaN neither replaces nor is replaced.
template <bool maximum, class T>
ISOGRID_HD T atomic_extreme(T& target, T value) {
#ifdef __CUDA_ARCH__
  if constexpr (std::integral<T>) {
    auto* const address = reinterpret_cast<AtomicOrdered<T>*>(&target);
    const AtomicOrdered<T> ordered = value;
    return maximum ? atomicMax(address, ordered) : atomicMin(address, ordered);
  }
  T found = isogrid::atomic_load(target);
#else
  T found = std::atomic_ref(target).load();
#endif
  while (maximum ? found < value : value < found) {
    const T expected = found;
    found = isogrid::atomic_cas(target, expected, value);
    if (atomic_bits(found) == atomic_bits(expected)) break;
  }
  return found;
}

}  // namespace detail

template <detail::AtomicNumber T>
ISOGRID_HD T atomic_min(T& target, std::type_identity_t<T> value) {
  return detail::atomic_extreme<false>(target, value);
}

template <detail::AtomicNumber T>
ISOGRID_HD T atomic_max(T& target, std::type_identity_t<T> value) {
  return detail::atomic_extreme<true>(target, value);
}

template <detail::AtomicInteger T>
ISOGRID_HD T atomic_and(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return static_cast<T>(atomicAnd(detail::atomic_address(target), detail::atomic_bits(value)));
#else
  const T found = std::atomic_ref(target).fetch_and(value);
  return detail::poll_if((found & value) == found, found);
#endif
}

template <detail::AtomicInteger T>
ISOGRID_HD T atomic_or(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return static_cast<T>(atomicOr(detail::atomic_address(target), detail::atomic_bits(value)));
#else
  const T found = std::atomic_ref(target).fetch_or(value);
  return detail::poll_if((found | value) == found, found);
#endif
}

template <detail::AtomicInteger T>
ISOGRID_HD T atomic_xor(T& target, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  return static_cast<T>(atomicXor(detail::atomic_address(target), detail::atomic_bits(value)));
#else
  return detail::poll_if(value == 0, std::atomic_ref(target).fetch_xor(value));
#endif
}

/// Who must see the accesses before a fence ahead of those after it.
enum class Scope { block, device, system };

ISOGRID_HD inline void fence([[maybe_unused]] Scope scope = Scope::device) {
#ifdef __CUDA_ARCH__
  if (scope == Scope::block) __threadfence_block();
  if (scope == Scope::device) __threadfence();
  if (scope == Scope::system) __threadfence_system();
#else
#ifdef ISOGRID_CHECK
  isogrid_check_fence(static_cast<int>(scope));
#endif
  __sync_synchronize();  // g++ warns of std::atomic_thread_fence under ThreadSanitizer.
#endif
}

}  // namespace isogrid
