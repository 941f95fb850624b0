#pragma once

#include <unwind.h>

namespace isogrid::detail::engine {

/// Whether a signal's handler is among the callers. A handler runs on the stack that it interrupts, and so
/// looks like a part of the kernel or the runtime call that was running. Slow: it unwinds.
inline bool in_signal_handler() {
  bool found = false;
  const auto look = [](_Unwind_Context* frame, void* result) {
    int was_interrupted = 0;
    _Unwind_GetIPInfo(frame, &was_interrupted);
    *static_cast<bool*>(result) = was_interrupted != 0;
    return was_interrupted != 0 ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  _Unwind_Backtrace(look, &found);
  return found;
}

}  // namespace isogrid::detail::engine
