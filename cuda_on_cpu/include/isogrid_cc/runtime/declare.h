#pragma once

// How the runtime's functions are declared, for C and C++ alike.

#include <stddef.h>

#include "../language/qualifiers.h"

#ifdef __cplusplus
#define ISOGRID_CC_EXTERN extern "C"
#define ISOGRID_CC_OR(default_argument) = default_argument
#define ISOGRID_CC_ANY_ARGUMENTS ...
#else
#define ISOGRID_CC_EXTERN extern
#define ISOGRID_CC_OR(default_argument)
#define ISOGRID_CC_ANY_ARGUMENTS
#endif

// The linker knows each function under a name of its own, so a process may also hold a real libcudart.
#define ISOGRID_CC_LINKED_AS(name) __asm__("isogrid_" #name) __attribute__((visibility("default")))
#define ISOGRID_CC_RETURNING(Result, name, ...) \
  ISOGRID_CC_EXTERN Result name(__VA_ARGS__) ISOGRID_CC_LINKED_AS(name)

// Each call has a twin in which stream 0 is the calling thread's own. runtime/per_thread_calls.cpp makes them
// all.
#ifndef ISOGRID_CC_TWINNED
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define ISOGRID_CC_TWINNED(Result, name, ...) \
  ISOGRID_CC_EXTERN Result name(__VA_ARGS__) ISOGRID_CC_LINKED_AS(name##_per_thread)
#else
#define ISOGRID_CC_TWINNED(Result, name, ...) ISOGRID_CC_RETURNING(Result, name, __VA_ARGS__)
#endif
#endif
#define ISOGRID_CC_CALL(name, ...) ISOGRID_CC_TWINNED(cudaError_t, name, __VA_ARGS__)

// A use of one of these names is a compile error, with the user's line and the reason.
typedef int isogrid_cc_refused_call(ISOGRID_CC_ANY_ARGUMENTS);
#define ISOGRID_CC_UNSUPPORTED(reason) __attribute__((unavailable("isogrid-cc does not support " reason)))
#define ISOGRID_CC_REFUSED_CALLS(reason, ...)      \
  ISOGRID_CC_EXTERN ISOGRID_CC_UNSUPPORTED(reason) \
  isogrid_cc_refused_call __VA_ARGS__
#define ISOGRID_CC_REFUSED_TYPES(reason, ...) typedef ISOGRID_CC_UNSUPPORTED(reason) int __VA_ARGS__
#define ISOGRID_CC_REFUSED_STRUCT(reason, name) \
  struct ISOGRID_CC_UNSUPPORTED(reason) name {  \
    int unused;                                 \
  }

// For a function that headers such as CCCL's mention: only a call that is compiled into the program is an
// error.
#define ISOGRID_CC_REFUSED_IF_CALLED(reason, Result, name, ...) \
  ISOGRID_CC_RETURNING(Result, name, __VA_ARGS__)               \
  __attribute__((error("isogrid-cc does not support " reason)))
