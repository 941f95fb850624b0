#pragma once

/* Comes first in every file that is compiled for the checker, C files too. */
#ifndef __ASSEMBLER__

/* Sends the file's calls of some functions to the checker, including those that the compiler makes up for
   copies of structs. */
#define ISOGRID_SEND(symbol, hook) __asm__(".set " #symbol ", " #hook);
#define ISOGRID_WRAP(function) ISOGRID_SEND(function, isogrid_check_##function)

ISOGRID_SEND(memcpy, __tsan_memcpy)
ISOGRID_SEND(memmove, __tsan_memmove)
ISOGRID_SEND(memset, __tsan_memset)
ISOGRID_SEND(memcmp, __tsan_memcmp)
ISOGRID_WRAP(fread)
ISOGRID_WRAP(fwrite)

ISOGRID_WRAP(malloc)
ISOGRID_WRAP(calloc)
ISOGRID_WRAP(realloc)
ISOGRID_WRAP(aligned_alloc)
ISOGRID_WRAP(posix_memalign)
ISOGRID_WRAP(free)

ISOGRID_WRAP(pthread_create)
ISOGRID_WRAP(pthread_join)
ISOGRID_WRAP(pthread_tryjoin_np)
ISOGRID_WRAP(pthread_timedjoin_np)
ISOGRID_WRAP(pthread_once)
ISOGRID_WRAP(pthread_barrier_wait)
ISOGRID_WRAP(pthread_mutex_lock)
ISOGRID_WRAP(pthread_mutex_trylock)
ISOGRID_WRAP(pthread_mutex_timedlock)
ISOGRID_WRAP(pthread_mutex_clocklock)
ISOGRID_WRAP(pthread_mutex_unlock)
ISOGRID_WRAP(pthread_rwlock_rdlock)
ISOGRID_WRAP(pthread_rwlock_tryrdlock)
ISOGRID_WRAP(pthread_rwlock_timedrdlock)
ISOGRID_WRAP(pthread_rwlock_clockrdlock)
ISOGRID_WRAP(pthread_rwlock_wrlock)
ISOGRID_WRAP(pthread_rwlock_trywrlock)
ISOGRID_WRAP(pthread_rwlock_timedwrlock)
ISOGRID_WRAP(pthread_rwlock_clockwrlock)
ISOGRID_WRAP(pthread_rwlock_unlock)
ISOGRID_WRAP(pthread_spin_lock)
ISOGRID_WRAP(pthread_spin_trylock)
ISOGRID_WRAP(pthread_spin_unlock)
ISOGRID_WRAP(pthread_cond_wait)
ISOGRID_WRAP(pthread_cond_timedwait)
ISOGRID_WRAP(pthread_cond_clockwait)
ISOGRID_WRAP(sem_wait)
ISOGRID_WRAP(sem_trywait)
ISOGRID_WRAP(sem_timedwait)
ISOGRID_WRAP(sem_clockwait)
ISOGRID_WRAP(sem_post)

#ifdef __cplusplus
#ifdef __ISOGRID_CC__
ISOGRID_SEND(_Znwm, isogrid_check_cuda_new)
ISOGRID_SEND(_Znam, isogrid_check_cuda_new_array)
#else
ISOGRID_SEND(_Znwm, isogrid_check_new)
ISOGRID_SEND(_Znam, isogrid_check_new_array)
#endif
ISOGRID_SEND(_ZnwmRKSt9nothrow_t, isogrid_check_nothrow_new)
ISOGRID_SEND(_ZnamRKSt9nothrow_t, isogrid_check_nothrow_new_array)
ISOGRID_SEND(_ZnwmSt11align_val_t, isogrid_check_aligned_new)
ISOGRID_SEND(_ZnamSt11align_val_t, isogrid_check_aligned_new_array)
ISOGRID_SEND(_ZnwmSt11align_val_tRKSt9nothrow_t, isogrid_check_aligned_nothrow_new)
ISOGRID_SEND(_ZnamSt11align_val_tRKSt9nothrow_t, isogrid_check_aligned_nothrow_new_array)
ISOGRID_SEND(_ZdlPvSt11align_val_t, isogrid_check_aligned_delete)
ISOGRID_SEND(_ZdaPvSt11align_val_t, isogrid_check_aligned_delete_array)
ISOGRID_SEND(_ZdlPvmSt11align_val_t, isogrid_check_sized_aligned_delete)
ISOGRID_SEND(_ZdaPvmSt11align_val_t, isogrid_check_sized_aligned_delete_array)
ISOGRID_SEND(_ZdlPv, isogrid_check_delete)
ISOGRID_SEND(_ZdlPvm, isogrid_check_delete)
ISOGRID_SEND(_ZdaPv, isogrid_check_delete_array)
ISOGRID_SEND(_ZdaPvm, isogrid_check_delete_array)
ISOGRID_SEND(__cxa_guard_acquire, isogrid_check_guard_acquire)
ISOGRID_SEND(__cxa_guard_release, isogrid_check_guard_release)
#endif

/* libstdc++ has three such functions out of line. libc++ has all of its locks there, where the checker sees
 * none. */
#if defined(__cplusplus) && __has_include(<__config>)
#define ISOGRID_SHOWS_ITS_LOCKS 0
#else
#define ISOGRID_SHOWS_ITS_LOCKS 1
ISOGRID_SEND(_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE,
             isogrid_check_start_thread)
ISOGRID_SEND(_ZNSt6thread4joinEv, isogrid_check_join_thread)
ISOGRID_SEND(_ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE, isogrid_check_wait_for_condition)
#endif

#ifdef __OPTIMIZE__
#define ISOGRID_IS_OPTIMIZED 1
#else
#define ISOGRID_IS_OPTIMIZED 0
#endif

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif
void* isogrid_check_file(int is_optimized, int shows_its_locks);
__attribute__((weak)) void isogrid_emulator_attach_checker(void* checker);
__attribute__((weak)) void isogrid_cc_attach_checker(void* checker);
#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

/* The emulator or the CUDA runtime may have been loaded before the checker, by a library that is not checked.
   So each checked file introduces them, before any of its own initializers runs. */
/* NOLINTNEXTLINE(modernize-redundant-void-arg): C files include this too */
__attribute__((constructor(101))) static void isogrid_start_checking(void) {
  void* const checker = isogrid_check_file(ISOGRID_IS_OPTIMIZED, ISOGRID_SHOWS_ITS_LOCKS);
  if (isogrid_emulator_attach_checker) isogrid_emulator_attach_checker(checker);
  if (isogrid_cc_attach_checker) isogrid_cc_attach_checker(checker);
}

#undef ISOGRID_IS_OPTIMIZED
#undef ISOGRID_SHOWS_ITS_LOCKS
#undef ISOGRID_WRAP
#undef ISOGRID_SEND
#endif
