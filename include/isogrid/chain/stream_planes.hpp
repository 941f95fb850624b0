#pragma once

#include <cstddef>

#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/chain/cpu_strip.hpp"
#include "isogrid/executors/vectorize.hpp"
#include "isogrid/memory/wide_access.hpp"

// A point loop, with stores that bypass the caches. Going through a strip first gives the
// same result, at the price of a second store for each vector.
namespace isogrid::detail {

#if defined(__x86_64__) && defined(__OPTIMIZE__)

template <class Channel>
struct Line {
  alignas(cache_line) Channel lanes[cache_line / sizeof(Channel)];
};

// Assembly, because <immintrin.h> would add a second to the compilation of every file.
__attribute__((target("avx512f"))) inline void stream_line(VectorBytes<64>, const void* from, std::byte* to) {
  using Vector __attribute__((vector_size(64), may_alias)) = float;
  asm("vmovntps %1, %0" : "=m"(*reinterpret_cast<Vector*>(to)) : "v"(*static_cast<const Vector*>(from)));
}

__attribute__((target("avx"))) inline void stream_line(VectorBytes<32>, const void* from, std::byte* to) {
  using Vector __attribute__((vector_size(32), may_alias)) = float;
  for (int half = 0; half < 2; ++half)
    asm("vmovntps %1, %0"
        : "=m"(reinterpret_cast<Vector*>(to)[half])
        : "x"(static_cast<const Vector*>(from)[half]));
}

#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress unrecognized_gcc_pragma  // It still reaches the host compiler.
#endif

/// Returns false, having done nothing, unless every plane is a whole number of cache lines.
template <class Values>
bool stream_planes(InstructionSet set, const LoopCall& call) {
  using Channel = ChannelOf<typename Values::Value>;
  constexpr int channels = channels_of<typename Values::Value>;
  const int count = call.count;
  constexpr int lanes = cache_line / sizeof(Channel);
  // A long operation is bound by latency unless the processor sees several pixels' worth of it at once.
  constexpr int lines_at_once = 2;
  bool whole_lines = count % (lines_at_once * lanes) == 0;
  unrolled<channels>([&](int c) { whole_lines &= aligned(plane_at(call.output, c), cache_line); });
  if (!whole_lines) return false;
  return vectorized_wide(set, [=, &call](auto width) {
    const Values pixels{call};
    const auto planes = make_run<channels>([&](int c) { return plane_at(call.output, c); });
    for (int first = 0; first < count; first += lines_at_once * lanes) {
      Line<Channel> lines[channels][lines_at_once];
      ISOGRID_KEEP_FOR_VECTORIZER
      for (int i = 0; i < lanes; ++i) {
        // Not in a lambda: from there, g++ may fail to inline a user's long operation.
        const auto near = pixels(first + i), far = pixels(first + lanes + i);
        unrolled<channels>([&](int c) {
          lines[c][0].lanes[i] = channel(near, c);
          lines[c][1].lanes[i] = channel(far, c);
        });
      }
      unrolled<channels * lines_at_once>([&](int i) {
        const int c = i / lines_at_once, line = i % lines_at_once;
        stream_line(width, &lines[c][line], planes[c] + (first + line * lanes) * Index{sizeof(Channel)});
      });
    }
  });
}

#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif

#else

template <class Values>
bool stream_planes(InstructionSet, const LoopCall&) {
  return false;
}

#endif

}  // namespace isogrid::detail
