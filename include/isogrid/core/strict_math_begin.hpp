// From here to strict_math_end.hpp, floating point follows IEEE 754 even in a file that is compiled with
// -ffast-math or one of its parts. The user's own code keeps the flags that it was given.

#include "isogrid/core/qualifiers.hpp"

#if defined(__clang__) && __clang_major__ >= 17 && __FINITE_MATH_ONLY__
#error \
    "isogrid: under this flag clang assumes that no function is ever passed a NaN or an infinity, and no \
pragma undoes that. Put -fno-finite-math-only after -ffast-math, as the CMake target isogrid::isogrid does."
#endif

#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"  // Off x86-64, older versions lack float_control.
#pragma float_control(precise, on, push)
#pragma clang fp contract(off)
#pragma clang diagnostic pop
#elif ISOGRID_RELAXED_MATH
// These come first so that they keep the user's flags: g++ inlines no function into one with other flags.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <new>
#include <numeric>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#ifdef __NVCC__
#pragma nv_diag_suppress unrecognized_gcc_pragma  // It still reaches the host compiler.
#endif
#pragma GCC push_options
#pragma GCC optimize("no-unsafe-math-optimizations", "no-finite-math-only", "no-associative-math", \
                     "no-reciprocal-math", "signed-zeros", "no-math-errno", "no-trapping-math")
#endif
