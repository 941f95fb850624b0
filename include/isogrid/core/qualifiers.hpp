#pragma once

// The qualifier rule: every operation, utility and grid-pattern body is ISOGRID_HD. Only the __global__ entry
// points and the wrappers of intrinsics are device code. Host code has no mark.
#ifdef __CUDACC__
#define ISOGRID_HD __host__ __device__
#else
#define ISOGRID_HD
#endif

// For the small functions of an inner loop, which vectorises only once all of them are inlined. Unoptimised
// builds keep the calls, so that a debugger sees every frame.
#if defined(__OPTIMIZE__) || defined(__CUDACC_RTC__)
#define ISOGRID_INLINE __attribute__((always_inline)) inline
#else
#define ISOGRID_INLINE inline
#endif

// Declares an object such as `swap_rb`. An `inline constexpr` one would be undefined in device code.
#ifdef __CUDA_ARCH__
#define ISOGRID_CONSTANT [[maybe_unused]] static constexpr __device__
#else
#define ISOGRID_CONSTANT inline constexpr
#endif

// ISOGRID_UNROLL goes before a short loop of constant length, so that the arrays it indexes stay in
// registers. ISOGRID_INDEPENDENT_ITERATIONS promises the vectoriser that no iteration reads what another
// writes.
// ISOGRID_KEEP_FOR_VECTORIZER stops a loop of one vector's length from being unrolled before it is
// vectorised.
#ifdef __CUDA_ARCH__
#define ISOGRID_UNROLL _Pragma("unroll")
#define ISOGRID_NO_UNROLL _Pragma("unroll 1")
#define ISOGRID_PRAGMA(text) _Pragma(#text)
#define ISOGRID_UNROLL_BY(count) ISOGRID_PRAGMA(unroll count)
#define ISOGRID_INDEPENDENT_ITERATIONS
#define ISOGRID_KEEP_FOR_VECTORIZER
#elif defined(__clang__)
#define ISOGRID_UNROLL
#define ISOGRID_NO_UNROLL
#define ISOGRID_UNROLL_BY(count)
#define ISOGRID_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#define ISOGRID_KEEP_FOR_VECTORIZER _Pragma("clang loop unroll(disable)")
#else
#define ISOGRID_UNROLL
#define ISOGRID_NO_UNROLL
#define ISOGRID_UNROLL_BY(count)
#define ISOGRID_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#define ISOGRID_KEEP_FOR_VECTORIZER _Pragma("GCC unroll 1")
#endif

// Goes before a short loop of constant length over a thread's own arrays: registers on a GPU, one vector on a
// CPU. Left alone, a host compiler unrolls such a loop first, and then finds nothing to vectorise.
#ifdef __CUDA_ARCH__
#define ISOGRID_VECTOR_LOOP _Pragma("unroll")
#elif defined(__clang__)
#define ISOGRID_VECTOR_LOOP
#else
#ifdef __NVCC__
#pragma nv_diag_suppress 1675  // nvcc does not know the pragma below, but hands it on to g++.
#endif
#define ISOGRID_VECTOR_LOOP _Pragma("GCC unroll 1")
#endif

// Whether the file is compiled with -ffast-math or one of its parts. See strict_math_begin.hpp.
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#define ISOGRID_RELAXED_MATH 1  // NOLINT(modernize-macro-to-enum): the preprocessor asks too.
#else
#define ISOGRID_RELAXED_MATH 0  // NOLINT(modernize-macro-to-enum)
#endif

namespace isogrid::detail {

/// False, but only once a template is instantiated: for a static_assert that refuses the instantiation.
template <class...>
inline constexpr bool never = false;

/// Every call of users' code from ISOGRID_HD code goes through here. nvcc says nothing when a __host__
/// __device__ function in a system header calls a host function, and leaves the kernel empty; from device
/// code it is an error.
template <class F, class... Args>
#if defined(__CUDA_ARCH__) && !defined(__ISOGRID_CC__)
__device__
#endif
ISOGRID_INLINE decltype(auto) call_user(F& function, Args&&... args) {
  return function(static_cast<Args&&>(args)...);
}

}  // namespace isogrid::detail
