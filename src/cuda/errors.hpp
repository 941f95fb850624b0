#pragma once

#include <cuda.h>

#include <string>
#include <string_view>

namespace isogrid::detail {

/// Throws OutOfMemory or DeviceError unless the driver's call succeeded.
void check(CUresult status, std::string_view call);

int attribute_of(int device, CUdevice_attribute which);

/// Why the library cannot use that GPU, and what to do about it; empty if it can.
std::string why_unusable(int device);

}  // namespace isogrid::detail
