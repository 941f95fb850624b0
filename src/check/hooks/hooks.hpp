#pragma once

// Where the calls that the compiler plants come in. They are those of ThreadSanitizer, whose library is not
// linked, and a few of UndefinedBehaviorSanitizer. isogrid/check/prelude.h sends some of the C and C++
// libraries' functions here too.

#include "check/host/accesses.hpp"
#include "check/host/signals.hpp"
#include "check/host/threads.hpp"
#include "check/kernel/accesses.hpp"
#include "check/kernel/launch_watcher.hpp"

/// For use in the hook itself.
#define ISOGRID_CALLER ::isogrid::check::address_of(__builtin_return_address(0))

namespace isogrid::check {

/// Calls `in_kernel(thread)` for a kernel's access outside its own stack, and checks a host's.
template <class InKernel>
[[gnu::always_inline]] inline void dispatch(const Access& access, const InKernel& in_kernel) {
  if (Thread* const thread = current) {
    if (!thread->owns(access.address)) in_kernel(*thread);
  } else if (interest.covers(access.address)) [[unlikely]] {
    check_host_access(access);
  }
}

/// Null in a kernel or a signal's handler, and as long as there is no other thread to tell.
inline HostThreads* threads_to_tell() {
  return current == nullptr && host_threads().follows_several() && !runs_signal_handler() ? &host_threads()
                                                                                          : nullptr;
}

}  // namespace isogrid::check
