#pragma once

#include "isogrid/core/qualifiers.hpp"
#include "isogrid/executors/instruction_set.hpp"

// A user's scalar code gets wide vectors at plain -O2, with no -march, by being inlined into one function for
// each instruction set. Contraction is off so that all of them round alike. Jump threading would turn a few
// selects into branches that the vectoriser gives up on. Scheduling interleaves the channels, whose long
// chains of dependent instructions would else run one by one.
#ifdef __clang__
#define ISOGRID_VECTORIZED __attribute__((flatten, noinline))
#define ISOGRID_AVX512 \
  __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma"), min_vector_width(512)))
#else
#ifdef __OPTIMIZE__
#define ISOGRID_VECTORIZED          \
  __attribute__((flatten, noinline, \
                 optimize("O3", "fp-contract=off", "no-thread-jumps", "schedule-insns", "sched-pressure")))
#else
#define ISOGRID_VECTORIZED
#endif
#define ISOGRID_AVX512 \
  __attribute__((target("avx512f,avx512bw,avx512dq,avx512vl,fma,prefer-vector-width=512")))
#endif

namespace isogrid::detail {

// The body comes by value: a local copy is known not to alias what the loop writes, and so stays in
// registers.
template <class Body>
ISOGRID_VECTORIZED void run_baseline(Body body) {
  body();
}

#ifdef __x86_64__
template <class Body>
ISOGRID_VECTORIZED __attribute__((target("avx2,fma"))) void run_avx2(Body body) {
  body();
}

template <class Body>
ISOGRID_VECTORIZED ISOGRID_AVX512 void run_avx512(Body body) {
  body();
}
#endif

/// Calls `body()`, compiled for the instruction set. The body should hold what its loop reads by value.
template <class Body>
void vectorized([[maybe_unused]] InstructionSet set, const Body& body) {
#ifdef __x86_64__
  if (set >= InstructionSet::avx512) return run_avx512(body);
  if (set == InstructionSet::avx2) return run_avx2(body);
#endif
  run_baseline(body);
}

#ifdef __x86_64__
template <int Bytes>
struct VectorBytes {};

/// Calls `body(VectorBytes<32 or 64>{})`, for code that needs to know. Returns false for the baseline,
/// without a call.
template <class Body>
bool vectorized_wide(InstructionSet set, const Body& body) {
  if (set >= InstructionSet::avx512) run_avx512([&] { body(VectorBytes<64>{}); });
  if (set == InstructionSet::avx2) run_avx2([&] { body(VectorBytes<32>{}); });
  return set != InstructionSet::baseline;
}
#endif

}  // namespace isogrid::detail

#undef ISOGRID_VECTORIZED
#undef ISOGRID_AVX512
