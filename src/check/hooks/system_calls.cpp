// Host threads that meet through the operating system: at a pipe, a socket, an event counter or a signal.
//
// Programs often give these names to functions and variables of their own, so the prelude cannot rename them.
// The checker exports them under its own version, which binds just the modules that are linked to it.

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <csignal>

#include "check/hooks/hooks.hpp"

namespace isogrid::check {
namespace {

/// The two ends of a channel have different descriptors, so all channels count as one object.
constexpr Address system_object = 1;

void release() {
  if (HostThreads* const threads = threads_to_tell()) threads->release(system_object);
}

void acquire() {
  if (HostThreads* const threads = threads_to_tell()) threads->acquire(system_object);
}

/// The C library comes before the checker in a program that has it only through another library.
void* find_in_library(const char* name) {
  void* const next = dlsym(RTLD_NEXT, name);
  return next != nullptr ? next : dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), name);
}

}  // namespace

// Each finds the C library's function as the checker is loaded, since a signal's handler may be the first to
// call it.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists
#define ISOGRID_STANDS_IN(Result, name, parameters)                                              \
  namespace {                                                                                    \
  auto library_##name() {                                                                        \
    static const auto function = reinterpret_cast<Result(*) parameters>(find_in_library(#name)); \
    return function;                                                                             \
  }                                                                                              \
  [[gnu::constructor]] void find_##name() { library_##name(); }                                  \
  }                                                                                              \
  extern "C" Result hook_##name parameters __asm__(#name);                                       \
  extern "C" Result hook_##name parameters

#define ISOGRID_SENDS(Result, name, parameters, arguments) \
  ISOGRID_STANDS_IN(Result, name, parameters) {            \
    release();                                             \
    return library_##name() arguments;                     \
  }

#define ISOGRID_RECEIVES(Result, name, parameters, arguments, on_success) \
  ISOGRID_STANDS_IN(Result, name, parameters) {                           \
    const Result result = library_##name() arguments;                     \
    if (result on_success) acquire();                                     \
    return result;                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
ISOGRID_SENDS(ssize_t, write, (int file, const void* data, size_t bytes), (file, data, bytes))
ISOGRID_SENDS(ssize_t, writev, (int file, const iovec* parts, int count), (file, parts, count))
ISOGRID_SENDS(ssize_t, send, (int file, const void* data, size_t bytes, int flags), (file, data, bytes, flags))
ISOGRID_SENDS(ssize_t, sendto, (int file, const void* data, size_t bytes, int flags, const sockaddr* to, socklen_t size),
              (file, data, bytes, flags, to, size))
ISOGRID_SENDS(ssize_t, sendmsg, (int file, const msghdr* message, int flags), (file, message, flags))
ISOGRID_SENDS(int, eventfd_write, (int file, eventfd_t count), (file, count))
ISOGRID_SENDS(int, close, (int file), (file))
ISOGRID_SENDS(int, shutdown, (int file, int how), (file, how))
ISOGRID_SENDS(int, kill, (pid_t process, int signal), (process, signal))
ISOGRID_SENDS(int, pthread_kill, (pthread_t thread, int signal), (thread, signal))

ISOGRID_RECEIVES(ssize_t, read, (int file, void* data, size_t bytes), (file, data, bytes), >= 0)
ISOGRID_RECEIVES(ssize_t, readv, (int file, const iovec* parts, int count), (file, parts, count), >= 0)
ISOGRID_RECEIVES(ssize_t, recv, (int file, void* data, size_t bytes, int flags), (file, data, bytes, flags), >= 0)
ISOGRID_RECEIVES(ssize_t, recvfrom, (int file, void* data, size_t bytes, int flags, sockaddr* from, socklen_t* size),
                 (file, data, bytes, flags, from, size), >= 0)
ISOGRID_RECEIVES(ssize_t, recvmsg, (int file, msghdr* message, int flags), (file, message, flags), >= 0)
ISOGRID_RECEIVES(int, eventfd_read, (int file, eventfd_t* count), (file, count), == 0)
ISOGRID_RECEIVES(int, poll, (pollfd* files, nfds_t count, int timeout), (files, count, timeout), > 0)
ISOGRID_RECEIVES(int, ppoll, (pollfd* files, nfds_t count, const timespec* timeout, const sigset_t* mask),
                 (files, count, timeout, mask), > 0)
ISOGRID_RECEIVES(int, select, (int end, fd_set* in, fd_set* out, fd_set* other, timeval* timeout),
                 (end, in, out, other, timeout), > 0)
ISOGRID_RECEIVES(int, epoll_wait, (int file, epoll_event* events, int count, int timeout),
                 (file, events, count, timeout), > 0)
ISOGRID_RECEIVES(int, sigwait, (const sigset_t* signals, int* signal), (signals, signal), == 0)
ISOGRID_RECEIVES(int, sigwaitinfo, (const sigset_t* signals, siginfo_t* info), (signals, info), > 0)
ISOGRID_RECEIVES(int, sigtimedwait, (const sigset_t* signals, siginfo_t* info, const timespec* timeout),
                 (signals, info, timeout), > 0)
// clang-format on

}  // namespace isogrid::check
