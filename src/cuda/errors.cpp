#include "cuda/errors.hpp"

#include "core/text.hpp"
#include "cuda/driver.hpp"
#include "isogrid/executors/cuda.hpp"

namespace isogrid::detail {

namespace {

std::string architecture_advice() {
  CUdevice device = 0;
  int major = 0, minor = 0;
  if (driver().cuCtxGetDevice(&device) != CUDA_SUCCESS) return "";
  driver().cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
  driver().cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
  return text("; compile for this GPU with CMAKE_CUDA_ARCHITECTURES=", major, minor);
}

/// The runtime gives these errors the same numbers as the driver.
std::string advice_on(int error) {
  switch (error) {
    case CUDA_ERROR_NO_BINARY_FOR_GPU: return architecture_advice();
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
      return architecture_advice() + ", or update the driver, which is older than the toolkit";
    case CUDA_ERROR_EXTERNAL_DEVICE:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
#if CUDA_VERSION >= 12080
    case CUDA_ERROR_CONTAINED:
#endif
      return "; this process cannot use the GPU again";
    case CUDA_ERROR_LAUNCH_TIMEOUT:
      return "; a display's watchdog stopped a kernel, and this process cannot use the GPU again; split the "
             "work";
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
#if CUDA_VERSION >= 12080
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
#endif
      return "; a kernel faulted, and this process cannot use the GPU again. With "
             "ISOGRID_WAIT_AFTER_LAUNCH=1 the launch at fault throws; run that one on ig::Emulator";
    default: return "";
  }
}

}  // namespace

void throw_cuda_error(int error, const char* name, const char* description, std::string_view call) {
  const std::string message = text(call, ": ", description, " (", name, ")", advice_on(error));
  if (error == CUDA_ERROR_OUT_OF_MEMORY) throw OutOfMemory{message};
  throw DeviceError{message};
}

void check(CUresult status, std::string_view call) {
  if (status == CUDA_SUCCESS) return;
  const char *name = nullptr, *description = nullptr;
  driver().cuGetErrorName(status, &name);
  driver().cuGetErrorString(status, &description);
  if (name == nullptr) throw DeviceError{text(call, ": the NVIDIA driver reports error ", status)};
  throw_cuda_error(status, name, description, call);
}

int attribute_of(int device, CUdevice_attribute which) {
  int value = 0;
  check(driver().cuDeviceGetAttribute(&value, which, device), "Cuda");
  return value;
}

std::string why_unusable(int device) {
  const int major = attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
            minor = attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  if (10 * major + minor < 75)
    return text("GPU ", device, " has compute capability ", major, '.', minor,
                ", and 7.5 is the least; use a newer GPU, or the cpu executor");
  if (attribute_of(device, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0)
    return text("GPU ", device, " lacks CUDA's memory pools, as some virtual GPUs do; ",
                "use a whole GPU, or the cpu executor");
  return "";
}

}  // namespace isogrid::detail
