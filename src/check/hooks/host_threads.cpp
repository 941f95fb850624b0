// A checked file's calls that start, join and order host threads.

#include <cxxabi.h>
#include <pthread.h>
#include <semaphore.h>

#include <condition_variable>
#include <memory>
#include <system_error>
#include <thread>

#include "check/hooks/hooks.hpp"

namespace isogrid::check {
namespace {

void release(const volatile void* object) {
  if (HostThreads* const threads = threads_to_tell()) threads->release(address_of(object));
}

void acquire(const volatile void* object) {
  if (HostThreads* const threads = threads_to_tell()) threads->acquire(address_of(object));
}

/// For a call that gives 0 if it has taken the lock.
int acquire_on_success(const volatile void* object, int error) {
  if (error == 0) acquire(object);
  return error;
}

/// For a call that gives the lock up, and has it again when it returns.
template <class Wait>
auto release_and_acquire(const volatile void* object, const Wait& wait) {
  release(object);
  const std::unique_ptr<const volatile void, decltype(&acquire)> acquire_at_return{object, acquire};
  return wait();
}

int acquire_if_joined(pthread_t thread, int error) { return acquire_on_success(memory_at(thread), error); }

struct ThreadStart {
  HostThread* thread;
  void* (*routine)(void*);
  void* argument;
};

thread_local void (*once_routine)() = nullptr;
thread_local pthread_once_t* once_flag = nullptr;

}  // namespace

/// What libstdc++'s `std::thread` runs. The library keeps the class to itself, but its layout is a part of
/// the ABI.
struct ThreadState {  // NOLINT(misc-use-internal-linkage): the compiler would infer that nothing derives
  virtual ~ThreadState() = default;
  virtual void run() = 0;
};

extern "C" {

// --- Threads

int isogrid_check_pthread_create(pthread_t* id, const pthread_attr_t* attributes, void* (*routine)(void*),
                                 void* argument) {
  const auto run = [](void* handed) {
    const ThreadStart start = *std::unique_ptr<ThreadStart>{static_cast<ThreadStart*>(handed)};
    host_threads().become(start.thread);
    return start.routine(start.argument);
  };
  auto* const start = new ThreadStart{host_threads().prepare_thread(), routine, argument};
  const int error = pthread_create(id, attributes, run, start);
  if (error != 0) host_threads().cancel_thread(std::unique_ptr<ThreadStart>{start}->thread);
  return error;
}

int isogrid_check_pthread_join(pthread_t thread, void** result) {
  return acquire_if_joined(thread, pthread_join(thread, result));
}
int isogrid_check_pthread_tryjoin_np(pthread_t thread, void** result) {
  return acquire_if_joined(thread, pthread_tryjoin_np(thread, result));
}
int isogrid_check_pthread_timedjoin_np(pthread_t thread, void** result, const timespec* deadline) {
  return acquire_if_joined(thread, pthread_timedjoin_np(thread, result, deadline));
}

/// `std::thread::_M_start_thread`. A `std::thread` is its `pthread_t`, and the ABI passes the `unique_ptr` by
/// address.
void isogrid_check_start_thread(pthread_t* id, ThreadState** state) {
  const auto run = [](void* handed) -> void* {
    std::unique_ptr<ThreadState>{static_cast<ThreadState*>(handed)}->run();
    return nullptr;
  };
  if (const int error = isogrid_check_pthread_create(id, nullptr, run, *state))
    throw std::system_error{error, std::generic_category()};
  *state = nullptr;
}

void isogrid_check_join_thread(std::thread* thread) {
  const pthread_t id = thread->native_handle();
  thread->join();
  acquire_if_joined(id, 0);
}

// --- Locks and semaphores

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define ISOGRID_RELEASES(name, Object)       \
  int isogrid_check_##name(Object* object) { \
    release(object);                         \
    return name(object);                     \
  }
#define ISOGRID_ACQUIRES(name, Object) \
  int isogrid_check_##name(Object* object) { return acquire_on_success(object, name(object)); }
#define ISOGRID_ACQUIRES_IN_TIME(timed, clocked, Object)                                   \
  int isogrid_check_##timed(Object* object, const timespec* deadline) {                    \
    return acquire_on_success(object, timed(object, deadline));                            \
  }                                                                                        \
  int isogrid_check_##clocked(Object* object, clockid_t clock, const timespec* deadline) { \
    return acquire_on_success(object, clocked(object, clock, deadline));                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

ISOGRID_RELEASES(pthread_mutex_unlock, pthread_mutex_t)
ISOGRID_ACQUIRES(pthread_mutex_lock, pthread_mutex_t)
ISOGRID_ACQUIRES(pthread_mutex_trylock, pthread_mutex_t)
ISOGRID_ACQUIRES_IN_TIME(pthread_mutex_timedlock, pthread_mutex_clocklock, pthread_mutex_t)

ISOGRID_RELEASES(pthread_rwlock_unlock, pthread_rwlock_t)
ISOGRID_ACQUIRES(pthread_rwlock_rdlock, pthread_rwlock_t)
ISOGRID_ACQUIRES(pthread_rwlock_wrlock, pthread_rwlock_t)
ISOGRID_ACQUIRES(pthread_rwlock_tryrdlock, pthread_rwlock_t)
ISOGRID_ACQUIRES(pthread_rwlock_trywrlock, pthread_rwlock_t)
ISOGRID_ACQUIRES_IN_TIME(pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock, pthread_rwlock_t)
ISOGRID_ACQUIRES_IN_TIME(pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock, pthread_rwlock_t)

ISOGRID_RELEASES(pthread_spin_unlock, pthread_spinlock_t)
ISOGRID_ACQUIRES(pthread_spin_lock, pthread_spinlock_t)
ISOGRID_ACQUIRES(pthread_spin_trylock, pthread_spinlock_t)

ISOGRID_RELEASES(sem_post, sem_t)
ISOGRID_ACQUIRES(sem_wait, sem_t)
ISOGRID_ACQUIRES(sem_trywait, sem_t)
ISOGRID_ACQUIRES_IN_TIME(sem_timedwait, sem_clockwait, sem_t)

// --- Conditions and barriers

int isogrid_check_pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return release_and_acquire(mutex, [&] { return pthread_cond_wait(condition, mutex); });
}
int isogrid_check_pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                         const timespec* deadline) {
  return release_and_acquire(mutex, [&] { return pthread_cond_timedwait(condition, mutex, deadline); });
}
int isogrid_check_pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                         const timespec* deadline) {
  return release_and_acquire(mutex,
                             [&] { return pthread_cond_clockwait(condition, mutex, clock, deadline); });
}
void isogrid_check_wait_for_condition(std::condition_variable* condition,
                                      std::unique_lock<std::mutex>& lock) {
  // NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller has the loop
  release_and_acquire(lock.mutex()->native_handle(), [&] { condition->wait(lock); });
}

int isogrid_check_pthread_barrier_wait(pthread_barrier_t* barrier) {
  return release_and_acquire(barrier, [&] { return pthread_barrier_wait(barrier); });
}

// --- What happens once

int isogrid_check_pthread_once(pthread_once_t* flag, void (*routine)()) {
  once_flag = flag;
  once_routine = routine;
  return acquire_on_success(flag, pthread_once(flag, [] {
                              pthread_once_t* const own = once_flag;  // The routine may come here too.
                              once_routine();
                              release(own);
                            }));
}

int isogrid_check_guard_acquire(abi::__guard* guard) {
  const int must_initialize = abi::__cxa_guard_acquire(guard);
  acquire(guard);
  return must_initialize;
}

void isogrid_check_guard_release(abi::__guard* guard) {
  release(guard);
  abi::__cxa_guard_release(guard);
}

}  // extern "C"

}  // namespace isogrid::check
