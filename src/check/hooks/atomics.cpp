// The compiler replaces each atomic with a call, so these also have to do it. As on a GPU, an atomic of a
// kernel orders nothing by itself, whatever its memory order says. One of the host orders what C++ says.

#include <cstdint>

#include "check/hooks/hooks.hpp"

namespace isogrid::check {
namespace {

/// The compiler may add flags of its own to a memory order.
constexpr int bits_of_an_order = 7;

bool acquires(int order) {
  return (order &= bits_of_an_order) != __ATOMIC_RELAXED && order != __ATOMIC_RELEASE;
}
bool releases(int order) { return (order & bits_of_an_order) >= __ATOMIC_RELEASE; }

/// Announces the atomic, and has `operation` do it. `reads` is false for a mere store or an exchange.
template <class T, class Operation>
auto atomic(const volatile T* memory, Use use, bool reads, int order, Address caller,
            const Operation& operation) {
  const Access access{address_of(memory), sizeof(T), use, caller};
  dispatch(access, [&](Thread& thread) { check_atomic(thread, access, reads); });
  if (HostThreads* const threads = threads_to_tell(); threads != nullptr && writes(use))
    releases(order) ? threads->release(access.address) : threads->store_relaxed(access.address);
  const auto result = operation();
  if (HostThreads* const threads = threads_to_tell())
    acquires(order) ? threads->acquire(access.address) : threads->load_relaxed(access.address);
  return result;
}

void before_swap(const volatile void* memory, std::size_t bytes, Address caller) {
  Thread* const thread = current;
  if (thread != nullptr && !thread->owns(address_of(memory)))
    note_compare_and_swap(*thread, {address_of(memory), bytes, Use::atomic_write, caller});
}

template <class T>
bool compare_and_swap(volatile T* memory, T& expected, T value, int order, Address caller) {
  before_swap(memory, sizeof(T), caller);
  // One that fails still races with a plain read, since it might have gone the other way.
  return atomic(memory, Use::atomic_write, true, order, caller, [&] {
    return __atomic_compare_exchange_n(memory, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses): the
// compiler's names
extern "C" {

#define ISOGRID_UPDATE_HOOK(bits, T, operation)                                           \
  T __tsan_atomic##bits##_##operation(volatile T* memory, T value, int order) {           \
    return atomic(memory, Use::atomic_write, true, order, ISOGRID_CALLER,                 \
                  [&] { return __atomic_##operation(memory, value, __ATOMIC_SEQ_CST); }); \
  }

#define ISOGRID_ATOMIC_HOOKS(bits, T)                                                                     \
  T __tsan_atomic##bits##_load(const volatile T* memory, int order) {                                     \
    return atomic(memory, Use::atomic_read, true, order, ISOGRID_CALLER,                                  \
                  [&] { return __atomic_load_n(memory, __ATOMIC_SEQ_CST); });                             \
  }                                                                                                       \
  T __tsan_atomic##bits##_exchange(volatile T* memory, T value, int order) {                              \
    return atomic(memory, Use::atomic_write, false, order, ISOGRID_CALLER,                                \
                  [&] { return __atomic_exchange_n(memory, value, __ATOMIC_SEQ_CST); });                  \
  }                                                                                                       \
  void __tsan_atomic##bits##_store(volatile T* memory, T value, int order) {                              \
    atomic(memory, Use::atomic_write, false, releases(order) ? __ATOMIC_RELEASE : __ATOMIC_RELAXED,       \
           ISOGRID_CALLER, [&] { return __atomic_exchange_n(memory, value, __ATOMIC_SEQ_CST); });         \
  }                                                                                                       \
  int __tsan_atomic##bits##_compare_exchange_strong(volatile T* memory, T* expected, T value, int order,  \
                                                    int) {                                                \
    return compare_and_swap(memory, *expected, value, order, ISOGRID_CALLER);                             \
  }                                                                                                       \
  int __tsan_atomic##bits##_compare_exchange_weak(volatile T* memory, T* expected, T value, int order,    \
                                                  int) {                                                  \
    return compare_and_swap(memory, *expected, value, order, ISOGRID_CALLER);                             \
  }                                                                                                       \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* memory, T expected, T value, int order, int) { \
    compare_and_swap(memory, expected, value, order, ISOGRID_CALLER);                                     \
    return expected;                                                                                      \
  }                                                                                                       \
  ISOGRID_UPDATE_HOOK(bits, T, fetch_add)                                                                 \
  ISOGRID_UPDATE_HOOK(bits, T, fetch_sub)                                                                 \
  ISOGRID_UPDATE_HOOK(bits, T, fetch_and)                                                                 \
  ISOGRID_UPDATE_HOOK(bits, T, fetch_or)                                                                  \
  ISOGRID_UPDATE_HOOK(bits, T, fetch_xor)                                                                 \
  ISOGRID_UPDATE_HOOK(bits, T, fetch_nand)

ISOGRID_ATOMIC_HOOKS(8, std::uint8_t)
ISOGRID_ATOMIC_HOOKS(16, std::uint16_t)
ISOGRID_ATOMIC_HOOKS(32, std::uint32_t)
ISOGRID_ATOMIC_HOOKS(64, std::uint64_t)

/// Has no scope, so a kernel's fences come through `isogrid_check_fence` instead.
void __tsan_atomic_thread_fence(int order) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (HostThreads* const threads = threads_to_tell()) threads->fence(acquires(order), releases(order));
}
void __tsan_atomic_signal_fence(int) {}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming, bugprone-macro-parentheses)

// What isogrid's own headers tell the checker. A scope is 0 for the block, 1 for the device, 2 for the
// system.

void isogrid_check_fence(int scope) {
  if (Thread* const thread = current)
    note_fence(*thread, scope == 0 ? Scope::block : Scope::device);
  else
    __tsan_atomic_thread_fence(__ATOMIC_SEQ_CST);
}

/// `kind` is an `AtomicAccess` of isogrid-cc's headers.
void isogrid_check_atomic(const volatile void* memory, std::size_t bytes, int kind, int scope) {
  enum { update, swap, exchange, read };
  if (kind == swap) before_swap(memory, bytes, ISOGRID_CALLER);
  const Use write = scope == 0 ? Use::block_atomic_write : Use::atomic_write;
  const Access access{address_of(memory), bytes, kind == read ? Use::atomic_read : write, ISOGRID_CALLER};
  dispatch(access, [&](Thread& thread) { check_atomic(thread, access, kind != exchange); });
  // The caller makes it only afterwards, as it would a volatile access.
  if (HostThreads* const threads = threads_to_tell()) {
    threads->release(access.address);
    threads->poll(access.address);
  }
}

}  // extern "C"

}  // namespace isogrid::check
