#pragma once

// What all routines of cuBLAS share: the handle, the checks of arguments, and the way into a stream.

#include <algorithm>
#include <climits>

#include "isogrid_cc/libraries/blas_xt.h"
#include "libraries/blas/matrices.hpp"
#include "libraries/blas/openblas.hpp"
#include "libraries/entry_points.hpp"

struct cublasContext {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  /// For cuBLASXt, which takes the host's memory too, and so waits for its work.
  bool takes_any_memory = false;

  // These have no effect: all arithmetic is in full precision.
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasEmulationStrategy_t emulation_strategy = CUBLAS_EMULATION_STRATEGY_DEFAULT;
  int multiprocessors = 0;
};

namespace isogrid::cc::blas {

using Op = cublasOperation_t;
using Fill = cublasFillMode_t;
using Side = cublasSideMode_t;
using Diagonal = cublasDiagType_t;

/// A string as a template's argument.
template <std::size_t size>
struct Name {
  constexpr Name(const char (&letters)[size]) { std::copy_n(letters, size, text); }

  char text[size]{};
};

/// One call of a routine. Its checks end the call with a status, after a line that names the argument.
class Call {
 public:
  using Computation = std::function<void(const Access&)>;

  Call(const char* name, const cublasContext& settings) : name_(name), settings_(settings) {}

  [[noreturn]] void refuse(std::string_view reason,
                           cublasStatus_t status = CUBLAS_STATUS_INVALID_VALUE) const;
  void require(bool condition, std::string_view otherwise) const {
    if (!condition) refuse(otherwise);
  }
  void require_supported(bool condition, std::string_view otherwise) const {
    if (!condition) refuse(otherwise, CUBLAS_STATUS_NOT_SUPPORTED);
  }
  void require_given(std::initializer_list<const void*> pointers) const;
  void require_sizes(std::initializer_list<Index> sizes) const;
  void require_ld(const char* name, Index ld, Index rows) const;
  void require_ld(const char* name, const Matrix& matrix) const { require_ld(name, matrix.ld, matrix.rows); }
  void require_increments(std::initializer_list<Index> increments) const;

  // Fortran's letters for the constants.
  char letter(Op op) const;
  char letter(Fill fill) const;
  char letter(Side side) const;
  char letter(Diagonal diagonal) const;

  /// As the handle's pointer mode says.
  Scalar scalar(Pointer number) const;
  bool has_scalars_on_device() const { return settings_.pointer_mode == CUBLAS_POINTER_MODE_DEVICE; }

  /// The computation may run later, or again and again in a graph, so it must own its arguments.
  void submit(Computation computation) const;

  /// The caller waits for a result in the host's memory.
  void submit_for(Pointer result, std::function<Number(const Access&)> computation) const;

  /// For a computation on scalars alone, which runs at once if they are the host's.
  void submit_on_scalars(Computation computation) const;

 private:
  void submit(Computation computation, bool waits) const;

  const char* name_;
  cublasContext settings_;
};

/// Runs the body of a call, and gives its status. A handle's settings are null if the handle is.
cublasStatus_t blas_call(const char* name, const cublasContext* settings,
                         detail::FunctionRef<void(const Call&)> body);

const cublasContext* settings_of(cublasXtHandle_t handle);
inline const cublasContext* settings_of(cublasHandle_t handle) { return handle; }

template <Name name, auto routine>
struct Routine {
  template <class Handle, class... Arguments>
  static cublasStatus_t entry(Handle handle, Arguments... arguments) {
    return blas_call(name.text, settings_of(handle), [&](const Call& call) {
      call.require_supported((fits_openblas(arguments) && ...), "OpenBLAS takes no size over 2^31 - 1");
      routine(call, arguments...);
    });
  }

  /// Strides, which are long long, may be larger.
  template <class T>
  static bool fits_openblas([[maybe_unused]] T argument) {
    if constexpr (std::is_same_v<T, std::int64_t> || std::is_same_v<T, std::size_t>)
      return std::in_range<int>(argument);
    return true;
  }
};

}  // namespace isogrid::cc::blas

// For the lists of blas_routines.h.
#define ISOGRID_CC_ROUTINE_AS(name, routine) ISOGRID_CC_DEFINE(name, &Routine<#name, &routine>::entry);
#define ISOGRID_CC_ROUTINE(name, routine, ...) ISOGRID_CC_ROUTINE_AS(cublas##name, routine)
#define ISOGRID_CC_ROUTINE_64(name, routine, ...) ISOGRID_CC_ROUTINE_AS(cublas##name##_64, routine)
#define ISOGRID_CC_ROUTINE_XT(name, routine, ...) ISOGRID_CC_ROUTINE_AS(cublasXt##name, routine)
