#pragma once

// Switching between stacks.

#include <cstddef>

#include "isogrid/kernel/context.hpp"

namespace isogrid::detail::engine {

/// What the sanitizers must be told of a stack when it is entered.
struct StackInfo {
  const void* bottom = nullptr;
  std::size_t bytes = 0;
  void* thread_sanitizer_fiber = nullptr;
};

/// What a new context runs. It must stay in place for as long as the context lives.
struct Entry {
  const Context* caller = nullptr;     ///< Backtraces go on into this context. Comes first for the unwinder.
  void (*function)(Entry&) = nullptr;  ///< Calls `finish_first_switch` first, and never returns.
};

// The parts that depend on the processor.
extern const bool contexts_suit_jump;
Context prepare_stack(std::byte* bottom, std::size_t bytes, Entry& entry);
extern "C" void isogrid_switch_stack(Context* from, const Context* to) noexcept;

/// Whether the program has AddressSanitizer or ThreadSanitizer, even if this library was built without.
extern bool sanitized;

void register_stack(StackInfo& stack);
void unregister_stack(StackInfo& stack);
void finish_first_switch() noexcept;
void switch_sanitized(Context& from, const Context& to) noexcept;

/// Suspends the caller in `from` and resumes `to`, which must be another context. As the last call of a
/// function it becomes a jump, which leaves no frame to return through with a mispredicted branch.
inline void switch_context(Context& from, const Context& to) noexcept {
  if (sanitized) [[unlikely]] {
    switch_sanitized(from, to);
  } else {
    isogrid_switch_stack(&from, &to);
  }
}

}  // namespace isogrid::detail::engine
