#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "isogrid/executors/cpu.hpp"
#include "isogrid/executors/cuda.hpp"
#include "isogrid/executors/emulator.hpp"
#include "isogrid/memory/mirrored.hpp"
#include "isogrid/memory/view.hpp"

namespace isogrid {

namespace detail {

/// `offer_cuda` says whether the calling file can launch on a GPU.
Executor executor_named(std::string_view name, bool offer_cuda);
std::vector<std::string> executor_names(bool offer_cuda);

Executor executor_for(const Region& region);

[[noreturn]] void throw_not_nvcc(std::string_view call);

}  // namespace detail

/// For device memory, the executor that allocated it, so that new work follows the old; `Cpu` for the rest.
/// Device memory from elsewhere gets a new `Cuda`.
template <class T, int Rank>
Executor executor_for(View<T, Rank> data) {
  return detail::executor_for(detail::region_of(data));
}

/// The executor of the latest access, whose copy is always current; before the first, `Cpu`.
template <class T, int Rank>
Executor executor_for(const Mirrored<T, Rank>& data) {
  const auto last = data.mirror_ ? detail::last_user(*data.mirror_) : std::nullopt;
  return last ? *last : Cpu{};
}

// Only a file that nvcc compiles can offer `Cuda`. Each compiler has these functions in a namespace of its
// own, so that link order cannot give one file's to another.
#ifdef __CUDACC__
#define ISOGRID_CHOICES with_cuda
#define ISOGRID_OFFERS_CUDA true
#else
#define ISOGRID_CHOICES without_cuda
#define ISOGRID_OFFERS_CUDA false
#endif

inline namespace ISOGRID_CHOICES {

/// "cpu", "emulator", "cuda" or "auto", which is `Cuda` if this file offers it and there is a GPU, else
/// `Cpu`. Throws DeviceError for any other name, and for a GPU that cannot be had.
inline Executor executor_named(std::string_view name) {
  return detail::executor_named(name, ISOGRID_OFFERS_CUDA);
}

/// The names that this file offers, as for a command line.
inline std::vector<std::string> executor_names() { return detail::executor_names(ISOGRID_OFFERS_CUDA); }

/// Returns `work(typed)`, where `typed` is the same executor as a `Cpu`, an `Emulator` or a `Cuda`. `work` is
/// compiled for each that this file offers.
template <class Work>
auto visit(const Executor& exec, Work&& work) {
  if (exec.name() == "cpu") {
    Cpu typed{detail::SameStream{exec}};
    return std::forward<Work>(work)(typed);
  }
  if (exec.name() == "emulator") {
    Emulator typed{detail::SameStream{exec}};
    return std::forward<Work>(work)(typed);
  }
  if constexpr (ISOGRID_OFFERS_CUDA) {
    Cuda typed{detail::SameStream{exec}};
    return std::forward<Work>(work)(typed);
  } else {
    detail::throw_not_nvcc("visit");
  }
}

}  // namespace ISOGRID_CHOICES

#undef ISOGRID_CHOICES
#undef ISOGRID_OFFERS_CUDA

}  // namespace isogrid
