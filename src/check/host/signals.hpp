#pragma once

// A signal's handler may have interrupted `malloc`, or the checker itself. So the checker, which allocates
// and locks, passes over what a handler does on the host.

#include <cstdint>
#include <cstring>

#include "check/modules.hpp"

namespace isogrid::check {

/// The stack pointer of the checked handler that the thread runs, or 0.
[[gnu::tls_model("initial-exec")]] inline thread_local Address handler_frame = 0;

/// A handler returns to code that calls `rt_sigreturn`.
inline bool ends_a_handler(const void* return_address) {
#ifdef __aarch64__
  constexpr std::uint32_t first_instruction = 0xD280'1168;  // mov x8, #139
#else
  constexpr std::uint32_t first_instruction = 0x0FC0'C748;  // mov $15, %rax
#endif
  std::uint32_t code = 0;
  std::memcpy(&code, return_address, sizeof code);
  return code == first_instruction;
}

// A host thread enters or leaves a checked function, whose stack pointer is `frame`. A handler may also be
// left by a jump, so any frame that cannot be one of its calls ends it.

inline void note_host_return(Address frame) {
  constexpr Address deepest_call = 65'536;
  if (handler_frame != 0 && (frame >= handler_frame || handler_frame - frame > deepest_call))
    handler_frame = 0;
}

inline void note_host_call(Address frame, const void* return_address) {
  note_host_return(frame);
  if (handler_frame == 0 && ends_a_handler(return_address)) handler_frame = frame;
}

inline bool runs_signal_handler() { return handler_frame != 0; }

}  // namespace isogrid::check
