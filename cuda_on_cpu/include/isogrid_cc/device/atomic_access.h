#pragma once

// The few accesses that all atomics and fences are made of. The checker does not look into them: they tell
// it what they do, with their scope.

#include "isogrid_cc/language/thread.hpp"

#ifndef ISOGRID_CC_CHECK
#define ISOGRID_CC_UNCHECKED
#elif defined(__clang__)
#define ISOGRID_CC_UNCHECKED __attribute__((disable_sanitizer_instrumentation))
#else
#define ISOGRID_CC_UNCHECKED __attribute__((no_sanitize("thread")))
#endif

/// What such a function returns may come from another thread, so a loop that it can end may be a wait.
#define ISOGRID_CC_ATOMIC_ACCESS ISOGRID_CC_MARK("atomic") ISOGRID_CC_UNCHECKED

extern "C" void isogrid_check_atomic(const volatile void* address, std::size_t bytes, int kind, int scope);
extern "C" void isogrid_check_fence(int scope);

namespace isogrid::cc {

enum class Scope { block, device, system };
enum class AtomicAccess {
  update,
  swap,      ///< Stores only if a comparison says so, which confirms a plain read just before it.
  exchange,  ///< May hit memory that nothing has written.
  read,
};

template <class T>
ISOGRID_INLINE void announce(const T* target, AtomicAccess access, Scope scope) {
#ifdef ISOGRID_CC_CHECK
  isogrid_check_atomic(target, sizeof(T), static_cast<int>(access), static_cast<int>(scope));
#else
  (void)target, (void)access, (void)scope;
#endif
}

[[gnu::tls_model("initial-exec")]] extern __thread unsigned char unlikely_spins;

/// A thread that keeps finding nothing new is `likely` to wait for another, which must then get its turn. One
/// that takes a count and gives it back waits too, so any access counts a little.
ISOGRID_CC_MARK("spin") ISOGRID_CC_UNCHECKED inline void may_spin(bool likely) {
  if (likely || ++unlikely_spins == 0) poll();
}

template <class T>
ISOGRID_CC_UNCHECKED bool same_bits(const T& a, const T& b) {
  return __builtin_memcmp(&a, &b, sizeof(T)) == 0;
}

/// The threads of a block share an OS thread, so their shared memory needs no locked instruction.
template <class T>
ISOGRID_CC_UNCHECKED bool store_if_unchanged(T* target, T& expected, T& value) {
  if (!is_shared(target))
    return __atomic_compare_exchange(target, &expected, &value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  T found;
  __atomic_load(target, &found, __ATOMIC_RELAXED);
  const bool is_unchanged = same_bits(found, expected);
  if (is_unchanged) __atomic_store(target, &value, __ATOMIC_RELAXED);
  expected = found;
  return is_unchanged;
}

// Each of these returns the value that it found.

/// Replaces the value by `change(value)`.
template <class T, class Change>
ISOGRID_CC_ATOMIC_ACCESS T atomic_update(T* target, Scope scope, Change change,
                                         AtomicAccess access = AtomicAccess::update) {
  announce(target, access, scope);
  T found;
  __atomic_load(target, &found, __ATOMIC_SEQ_CST);
  for (;;) {
    T wanted = change(found);
    const bool unchanged = same_bits(found, wanted);
    if (unchanged || store_if_unchanged(target, found, wanted)) {
      may_spin(unchanged);
      return found;
    }
  }
}

template <class Integer>
ISOGRID_CC_MARK("sum")
ISOGRID_CC_ATOMIC_ACCESS Integer atomic_sum(Integer* target, Scope scope, Integer value) {
  announce(target, AtomicAccess::update, scope);
  const bool needs_lock = !is_shared(target);
  const Integer found = needs_lock ? __atomic_fetch_add(target, value, __ATOMIC_SEQ_CST) : *target;
  if (!needs_lock) static_cast<void>(__builtin_add_overflow(found, value, target));
  may_spin(value == 0);
  return found;
}

/// Stores `value` if the target has the bits of `expected`.
template <class T>
ISOGRID_CC_MARK("swap")
ISOGRID_CC_ATOMIC_ACCESS T atomic_swap(T* target, Scope scope, T expected, T value) {
  announce(target, AtomicAccess::swap, scope);
  const bool stored = store_if_unchanged(target, expected, value);
  may_spin(!stored || same_bits(expected, value));
  return expected;
}

/// For 16 bytes. A null `expected` matches any value. Returns whether it stored.
bool swap_wide(void* target, const void* expected, const void* value, void* found) noexcept;

template <class T>
ISOGRID_CC_ATOMIC_ACCESS T atomic_swap_wide(T* target, Scope scope, const T* expected, const T& value) {
  announce(target, expected == nullptr ? AtomicAccess::exchange : AtomicAccess::swap, scope);
  T found = value;
  const bool stored = swap_wide(target, expected, &value, &found);
  may_spin(!stored || same_bits(found, value));
  return found;
}

/// The threads of a block share an OS thread, so only the compiler has to heed a fence among them.
ISOGRID_CC_MARK("pause") ISOGRID_CC_UNCHECKED inline void fence(Scope scope) {
#ifdef ISOGRID_CC_CHECK
  isogrid_check_fence(static_cast<int>(scope));
#else
  if (scope != Scope::block) __atomic_thread_fence(__ATOMIC_SEQ_CST);
#endif
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  may_spin(false);
}

}  // namespace isogrid::cc
