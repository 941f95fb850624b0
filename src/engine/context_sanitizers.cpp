#include "engine/context.hpp"

// Weak, so that they are null in a program without that sanitizer.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizers' own names
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* bottom, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** bottom, std::size_t* bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* first, std::size_t bytes);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace isogrid::detail::engine {
namespace {

/// AddressSanitizer tells the bounds of a stack only to the side that has been switched to.
thread_local StackInfo* stack_just_left = nullptr;

void finish_switch(void* fake_stack) {
  if (__sanitizer_finish_switch_fiber == nullptr) return;
  __sanitizer_finish_switch_fiber(fake_stack, &stack_just_left->bottom, &stack_just_left->bytes);
}

}  // namespace

bool sanitized = __sanitizer_start_switch_fiber != nullptr || __tsan_switch_to_fiber != nullptr;

void register_stack(StackInfo& stack) {
  if (__tsan_create_fiber != nullptr) stack.thread_sanitizer_fiber = __tsan_create_fiber(0);
}

void unregister_stack(StackInfo& stack) {
  if (__tsan_destroy_fiber != nullptr) __tsan_destroy_fiber(stack.thread_sanitizer_fiber);
  // Frames that never returned have left their red zones behind.
  if (__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(stack.bottom, stack.bytes);
}

void finish_first_switch() noexcept { finish_switch(nullptr); }

void switch_sanitized(Context& from, const Context& to) noexcept {
  void* fake_stack = nullptr;
  stack_just_left = from.stack;
  if (__sanitizer_start_switch_fiber != nullptr) {
    __sanitizer_start_switch_fiber(&fake_stack, to.stack->bottom, to.stack->bytes);
  } else {
    from.stack->thread_sanitizer_fiber = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.stack->thread_sanitizer_fiber, 0);
  }
  isogrid_switch_stack(&from, &to);
  finish_switch(fake_stack);
}

}  // namespace isogrid::detail::engine
