// A file that is built with --default-stream per-thread links to a twin of each call. This file makes the
// twins, by reading the calls' declarations with a macro of its own.

#include <utility>

namespace isogrid::cc::runtime {

thread_local bool default_stream_is_per_thread = false;

namespace {

template <auto call, class Result, class... Parameters>
Result with_per_thread_stream(Parameters... arguments) {
  const bool outer = std::exchange(default_stream_is_per_thread, true);
  const Result result = call(arguments...);
  default_stream_is_per_thread = outer;
  return result;
}

template <auto call, class Result, class... Parameters>
constexpr auto twin_of(Result (*)(Parameters...)) {
  return &with_per_thread_stream<call, Result, Parameters...>;
}

}  // namespace
}  // namespace isogrid::cc::runtime

// An indirect function is the one way to give a template's instance a C name. The loader calls its resolver.
// NOLINTBEGIN(misc-definitions-in-headers): they are made only here
#define ISOGRID_CC_TWINNED(Result, name, ...)                                                          \
  ISOGRID_CC_RETURNING(Result, name, __VA_ARGS__);                                                     \
  extern "C" [[gnu::visibility("hidden"), gnu::no_sanitize_thread]] decltype(&name) resolve_##name() { \
    constexpr auto twin = isogrid::cc::runtime::twin_of<&name>(&name);                                 \
    return twin;                                                                                       \
  }                                                                                                    \
  extern "C" [[gnu::ifunc("resolve_" #name)]] Result isogrid_##name##_per_thread(__VA_ARGS__)
// NOLINTEND(misc-definitions-in-headers)

#include "cuda.h"
#include "cuda_profiler_api.h"
#include "driver_types.h"
