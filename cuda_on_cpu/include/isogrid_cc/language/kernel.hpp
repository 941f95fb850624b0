#pragma once

// What the rewriter makes of a kernel. `__global__ void scale(float* data) { BODY }` becomes, in short,
//
//   void scale(float* data) {
//     struct isogrid_device { static void scale(float* data) { BODY } };
//     launch<KernelOf<Description>>(data);  // The description names both functions.
//   }

#include <type_traits>
#include <utility>

#include "isogrid_cc/language/configuration.hpp"
#include "isogrid_cc/language/control_flow.hpp"
#include "isogrid_cc/language/library.hpp"

#ifndef ISOGRID_CC_ARCHITECTURE
#define ISOGRID_CC_ARCHITECTURE 90
#endif

// A kernel and all that it calls are inlined into one loop over threads. Only there can a*b+c be fused, as
// nvcc fuses it in device code and not in host code.
#ifdef ISOGRID_CC_AVX2
#define ISOGRID_CC_NARROW target("avx2,fma")
#define ISOGRID_CC_WIDE target("avx512f,avx512bw,avx512dq,avx512vl,fma")
#define ISOGRID_CC_HAS_WIDE (__builtin_cpu_init(), __builtin_cpu_supports("avx512vl"))
#else
#define ISOGRID_CC_NARROW
#define ISOGRID_CC_WIDE
#define ISOGRID_CC_HAS_WIDE false
#endif
#ifndef __OPTIMIZE__
#define ISOGRID_CC_THREAD_LOOP(target)
#elif defined(__clang__)
#define ISOGRID_CC_THREAD_LOOP(target) __attribute__((flatten, noinline, target))
#else
#define ISOGRID_CC_THREAD_LOOP(target) \
  __attribute__((flatten, noinline, optimize("O3", "no-strict-aliasing"), target))
#endif

namespace isogrid::cc {

template <class Source>
struct Registration {
  Registration() { add(Source::record()); }
  ~Registration() { remove(Source::record()); }
};

/// Naming `run` is enough to tell the device of the record that `Source::record()` gives. isogrid-cc knows
/// these functions by their priority, and runs no other initialiser of a file's device side.
template <class Source>
struct Registrar {
#ifdef __clang__
  [[gnu::constructor(102), gnu::used]] static void run() { static const Registration<Source> until_unloaded; }
#else
  // In a template, g++ loses a priority that does not depend on the parameter.
  [[gnu::constructor(102 + 0 * sizeof(Source)), gnu::used]] static void run() {
    static const Registration<Source> until_unloaded;
  }
#endif
};

template <class Source>
constexpr bool enrol() {
  return static_cast<void>(&Registrar<Source>::run), true;
}

/// How a kernel's body takes a parameter. A GPU copies bytes, and runs no constructor or destructor.
template <class T>
using Passed = std::conditional_t<
    std::is_trivially_copy_constructible<T>::value && std::is_trivially_destructible<T>::value, T, T&>;

/// A copy of an argument's bytes.
template <class T>
union Argument {
  std::remove_cv_t<T> value;

  ISOGRID_INLINE explicit Argument(const void* bytes) {
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), bytes, sizeof(T));
  }
  ISOGRID_INLINE Argument(const Argument& other) : Argument(static_cast<const void*>(&other)) {}
  ISOGRID_INLINE ~Argument() {}
};

/// An optimised kernel's body is a member of a class with this base, so that it finds its indexes in
/// registers.
struct Indexes {
  uint3 threadIdx, blockIdx;
  dim3 blockDim, gridDim;
};

/// `Description::loops()` is 0 on a file's host side, 2 for a kernel that may vectorise, and else 1.
template <class Description, class Bounds, class Signature = typename Description::Signature>
struct KernelOf;

template <class Description, class Bounds, class... Parameters>
struct KernelOf<Description, Bounds, void (*)(Parameters...)> {
  static ISOGRID_INLINE void run_thread(const Indexes& indexes, Argument<Parameters>... own) {
    Description::run(indexes, own.value...);
  }

  /// Once a thread has waited, other fibers have run the rest.
  static ISOGRID_INLINE void run_threads(Indexes indexes, int count,
                                         const Argument<Parameters>&... arguments) {
    using detail::engine::running;
    using detail::engine::Turn;
    const unsigned first = indexes.threadIdx.x;
    running.lane = nullptr;
    for (int turn = 0; turn < count; ++turn) {
      indexes.threadIdx.x = first + static_cast<unsigned>(turn);
      running.turn = Turn(turn);
      set_thread_index(indexes.threadIdx);
      run_thread(indexes, arguments...);
      if (running.lane != nullptr) return;
      // Where the body calls nothing that could look, this makes the store above dead.
      running.turn = Turn{};
    }
  }

  template <class Sequence>
  struct Unpacker;

  template <std::size_t... index>
  struct Unpacker<std::index_sequence<index...>> {
    ISOGRID_CC_THREAD_LOOP(ISOGRID_CC_NARROW)
    static void run([[gnu::unused]] void* const* arguments, int count) {
      run_threads({first_of_row, blockIdx, blockDim, gridDim}, count,
                  Argument<Parameters>(arguments[index])...);
    }

    /// Only AVX-512 has masked stores that are fast on every processor, and `if (i < n)` needs them.
    ISOGRID_CC_THREAD_LOOP(ISOGRID_CC_WIDE) static void run_wide(void* const* arguments, int count) {
      Indexes indexes{first_of_row, blockIdx, blockDim, gridDim};
      if (indexes.blockIdx.x > 0xFFFFF) return run(arguments, count);
      // The masks change nothing, but show that blockIdx.x * blockDim.x + threadIdx.x cannot wrap around.
      indexes.blockIdx.x &= 0xFFFFF, indexes.blockDim.x &= 0x7FF, indexes.threadIdx.x &= 0x3FF;
      run_threads(indexes, count & 0x7FF, Argument<Parameters>(arguments[index])...);
    }
  };
  using Loops = Unpacker<std::index_sequence_for<Parameters...>>;

  static bool is_wide() { return Description::loops() == 2 && ISOGRID_CC_HAS_WIDE; }
  static std::nullptr_t runner(std::integral_constant<int, 0>) { return nullptr; }
  static auto runner(std::integral_constant<int, 1>) { return &Loops::run; }
  static auto runner(std::integral_constant<int, 2>) { return is_wide() ? &Loops::run_wide : &Loops::run; }

  static const Kernel& record() {
    static const Parameter parameters[] = {{sizeof(Parameters), alignof(Parameters)}..., {0, 0}};
    static const Kernel kernel{reinterpret_cast<const void*>(Description::stub()),
                               Description::name(),
                               Description::site().file,
                               Description::site().line,
                               Bounds::isogrid_max_threads(),
                               ISOGRID_CC_ARCHITECTURE,
                               parameters,
                               sizeof...(Parameters),
                               runner(std::integral_constant<int, Description::loops()>{}),
                               is_wide(),
                               Description::may_wait()};
    return kernel;
  }
};

template <class Threads, class... Hints>
constexpr int first_bound(Threads threads, Hints...) {
  return static_cast<int>(threads);
}

template <class T>
ISOGRID_INLINE void* place_of(T& variable) {
  return const_cast<void*>(static_cast<const volatile void*>(__builtin_addressof(variable)));
}

template <class Source, class... Parameters>
void launch(Parameters&... arguments) {
  void* const addresses[] = {place_of(arguments)..., nullptr};
  Configuration::launch(Source::record(), addresses);
}

/// Registers a `__device__`, `__constant__`, `__managed__` or `__shared__` variable.
template <class Description>
struct VariableOf {
  static const Variable& record() {
    static const Variable variable = Description::isogrid_describe();
    return variable;
  }
};

}  // namespace isogrid::cc

#undef ISOGRID_CC_THREAD_LOOP
#undef ISOGRID_CC_HAS_WIDE
#undef ISOGRID_CC_WIDE
#undef ISOGRID_CC_NARROW
