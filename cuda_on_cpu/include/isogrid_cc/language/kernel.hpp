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
#include "isogrid_cc/language/library.hpp"
#include "isogrid_cc/language/shifts.hpp"

#ifndef ISOGRID_CC_ARCHITECTURE
#define ISOGRID_CC_ARCHITECTURE 90
#endif

namespace isogrid::cc {

template <class Source>
struct Registration {
  Registration() { add(Source::record()); }
  ~Registration() { remove(Source::record()); }
};

/// Naming `run` is enough to tell the device of the record that `Source::record()` gives. No other
/// initializer of a file's device side runs.
template <class Source>
struct Registrar {
  ISOGRID_CC_MARK("registrar") __attribute__((constructor(102), used)) static void run() {
    static const Registration<Source> until_unloaded;
  }
};

template <class Source>
constexpr bool enroll() {
  return static_cast<void>(&Registrar<Source>::run), true;
}

/// How a kernel's body is given a parameter. A GPU copies bytes, and runs no constructor or destructor.
template <class T>
using Passed = std::conditional_t<
    std::is_trivially_copy_constructible<T>::value && std::is_trivially_destructible<T>::value, T, T&>;

/// How the body declares it. Calls on an object that is no reference go straight to the device's functions,
/// and not through the host's table of virtual ones. The ABI passes such an object as it does a reference.
template <class T>
using Taken = std::conditional_t<std::is_polymorphic<T>::value, T, Passed<T>>;

/// A copy of an argument's bytes.
template <class T>
union Argument {
  std::remove_cv_t<T> value;

  [[gnu::always_inline]] explicit Argument(const void* bytes) {
    __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), bytes, sizeof(T));
  }
  [[gnu::always_inline]] ~Argument() {}
};

/// Has no definition: the device compiler replaces each call by what it has made of that kernel. All the
/// arguments must be constants.
const DeviceCode* compile_kernel(void (*run_thread)(void* const*), const char* name, const char* file,
                                 int line) noexcept ISOGRID_CC_PRIMITIVE(compile_kernel);

template <class Description, class Bounds, bool has_device_side,
          class Signature = typename Description::Signature>
struct KernelOf;

template <class Description, class Bounds, bool has_device_side, class... Parameters>
struct KernelOf<Description, Bounds, has_device_side, void (*)(Parameters...)> {
  [[gnu::always_inline]] static void run_with(Argument<Parameters>&&... own) {
    Description::run(own.value...);
  }

  /// It only copies the arguments, which the checker need not see.
  template <std::size_t... index>
  __attribute__((no_sanitize("thread", "alignment"))) static void run_thread(
      [[gnu::unused]] void* const* arguments) {
    run_with(Argument<Parameters>(arguments[index])...);
  }

  template <class Indexes>
  static const DeviceCode* code(std::false_type /*has_device_side*/, Indexes /*of_parameters*/) {
    return nullptr;
  }

  template <std::size_t... index>
  static const DeviceCode* code(std::true_type /*has_device_side*/,
                                std::index_sequence<index...> /*of_parameters*/) {
    constexpr const char* name = Description::name();
    constexpr const char* file = Description::file();
    constexpr int line = Description::line();
    return compile_kernel(&run_thread<index...>, name, file, line);
  }

  static const Kernel& record() {
    static const Parameter parameters[] = {{sizeof(Parameters), alignof(Parameters)}..., {0, 0}};
    static const Kernel kernel{
        reinterpret_cast<const void*>(Description::stub()),
        Description::name(),
        Description::file(),
        Description::line(),
        Bounds::isogrid_max_threads(),
        Bounds::isogrid_cluster(),
        ISOGRID_CC_ARCHITECTURE,
        parameters,
        sizeof...(Parameters),
        code(std::integral_constant<bool, has_device_side>{}, std::index_sequence_for<Parameters...>{})};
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

/// What an `extern __shared__` array is bound to in the source. The device compiler drops that binding.
inline void* unplaced() noexcept { return nullptr; }

template <class Source, class... Parameters>
void launch(Parameters&... arguments) {
  void* const addresses[] = {place_of(arguments)..., nullptr};
  Configuration::launch(Source::record(), addresses);
}

/// Registers a `__device__`, `__constant__` or `__managed__` variable.
template <class Description>
struct VariableOf {
  static const Variable& record() {
    static const Variable variable = Description::isogrid_describe();
    return variable;
  }
};

}  // namespace isogrid::cc
