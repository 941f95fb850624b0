// Handles and their settings, versions, and the names of statuses.

#include <array>

#include "core/text.hpp"
#include "cublasLt.h"
#include "cuda_runtime_api.h"
#include "libraries/blas/calls.hpp"

using namespace isogrid::cc::blas;

struct cublasXtContext {
  cublasContext settings{.takes_any_memory = true};
  int block_side = 1024;
  cublasXtPinnedMemMode_t pinning = CUBLASXT_PINNING_DISABLED;
};

const cublasContext* isogrid::cc::blas::settings_of(cublasXtHandle_t handle) {
  return handle != nullptr ? &handle->settings : nullptr;
}

namespace {

struct Status {
  cublasStatus_t status;
  const char* name;
  const char* text;
};

#define ISOGRID_CC_STATUS(name, text) {name, #name, text}

Status described(cublasStatus_t status) {
  constexpr std::array all = std::to_array<Status>({
      ISOGRID_CC_STATUS(CUBLAS_STATUS_SUCCESS, "success"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "the handle is not initialized"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_ALLOC_FAILED, "out of memory"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_INVALID_VALUE, "invalid argument"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_ARCH_MISMATCH, "the device lacks a feature"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_MAPPING_ERROR, "a copy failed"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "the work could not run"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "internal error"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "not supported"),
      ISOGRID_CC_STATUS(CUBLAS_STATUS_LICENSE_ERROR, "no license"),
  });
  const auto* const found = std::ranges::find(all, status, &Status::status);
  return found != all.end() ? *found : Status{status, "<unknown>", "unknown status"};
}

template <class Context>
cublasStatus_t create(const char* name, Context** handle) {
  if (handle == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  if (const char* const failure = load_openblas()) {
    isogrid::cc::libraries::explain(
        name,
        isogrid::detail::text("cuBLAS needs OpenBLAS, which Debian and Ubuntu call libopenblas0: ", failure));
    return CUBLAS_STATUS_NOT_INITIALIZED;
  }
  isogrid::cc::runtime::note_use_of_the_runtime();
  *handle = new Context;
  return CUBLAS_STATUS_SUCCESS;
}

template <class Context>
cublasStatus_t destroy(Context* handle) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t status_of(const void* handle, bool is_valid) {
  if (handle == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  return is_valid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

template <class Context, class T>
cublasStatus_t set(Context* handle, T Context::* setting, T value, bool is_valid) {
  if (handle != nullptr && is_valid) handle->*setting = value;
  return status_of(handle, is_valid);
}

template <class Context, class T>
cublasStatus_t get(Context* handle, T Context::* setting, T* value) {
  if (handle != nullptr && value != nullptr) *value = handle->*setting;
  return status_of(handle, value != nullptr);
}

}  // namespace

const char* cublasGetStatusName(cublasStatus_t status) { return described(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return described(status).text; }
const char* cublasLtGetStatusName(cublasStatus_t status) { return described(status).name; }
const char* cublasLtGetStatusString(cublasStatus_t status) { return described(status).text; }

size_t cublasGetCudartVersion() { return CUDART_VERSION; }
size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }

cublasStatus_t cublasGetVersion(cublasHandle_t, int* version) {
  if (version == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *version = CUBLAS_VERSION;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType property, int* value) {
  constexpr std::array parts{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
  if (value == nullptr || property >= parts.size()) return CUBLAS_STATUS_INVALID_VALUE;
  *value = parts[property];
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType property, int* value) {
  return cublasGetProperty(property, value);
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) { return create("cublasCreate", handle); }
cublasStatus_t cublasXtCreate(cublasXtHandle_t* handle) { return create("cublasXtCreate", handle); }

// A handle of cuBLAS is also one of cuBLASLt.
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return create("cublasLtCreate", reinterpret_cast<cublasHandle_t*>(handle));
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return cublasDestroy(reinterpret_cast<cublasHandle_t>(handle));
}

// cuBLAS frees its workspace here, and so waits for the device as cudaFree does.
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  using namespace isogrid::cc::runtime;
  if (handle != nullptr) answer_aside([] { with_device_to_release([] { finish_all_work(); }); });
  return destroy(handle);
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) { return destroy(handle); }

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void* workspace, size_t) {
  return status_of(handle, reinterpret_cast<std::uintptr_t>(workspace) % 256 == 0);
}

#define ISOGRID_CC_SETTING(prefix, name, Context, field, is_valid)                     \
  cublasStatus_t prefix##Set##name(Context* handle, decltype(Context::field) value) {  \
    return set(handle, &Context::field, value, is_valid);                              \
  }                                                                                    \
  cublasStatus_t prefix##Get##name(Context* handle, decltype(Context::field)* value) { \
    return get(handle, &Context::field, value);                                        \
  }

ISOGRID_CC_SETTING(cublas, Stream, cublasContext, stream, true)
ISOGRID_CC_SETTING(cublas, PointerMode, cublasContext, pointer_mode, value <= CUBLAS_POINTER_MODE_DEVICE)
ISOGRID_CC_SETTING(cublas, AtomicsMode, cublasContext, atomics_mode, value <= CUBLAS_ATOMICS_ALLOWED)
ISOGRID_CC_SETTING(cublas, MathMode, cublasContext, math_mode,
                   static_cast<unsigned>(value) < 2U * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION)
ISOGRID_CC_SETTING(cublas, EmulationStrategy, cublasContext, emulation_strategy,
                   value <= CUBLAS_EMULATION_STRATEGY_EAGER)
ISOGRID_CC_SETTING(cublas, SmCountTarget, cublasContext, multiprocessors, value >= 0)
ISOGRID_CC_SETTING(cublasXt, BlockDim, cublasXtContext, block_side, value > 0)
ISOGRID_CC_SETTING(cublasXt, PinningMemMode, cublasXtContext, pinning, value <= CUBLASXT_PINNING_ENABLED)

// NOLINTNEXTLINE(readability-non-const-parameter): the signature is CUDA's.
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[]) {
  return status_of(handle, count == 1 && devices != nullptr && devices[0] == 0);
}
