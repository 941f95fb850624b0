#pragma once

// isogrid-cc includes this before every CUDA source, as nvcc does.

#ifdef __ISOGRID_CC__
#pragma GCC system_header  // It is named by its whole path, which alone would not keep the user's warnings
                           // out.
#endif

#define __CUDA_RUNTIME_H__

#include "cuda_runtime_api.h"
#include "device_types.h"
#include "isogrid_cc/language/qualifiers.h"
#include "vector_types.h"

#ifdef __cplusplus
#include "isogrid_cc/runtime/overloads.hpp"
#endif

#ifdef __CUDACC__
#include <ctype.h>

#include "isogrid_cc/device/device.h"
#include "isogrid_cc/language/kernel.hpp"
#include "isogrid_cc/runtime/fetch.hpp"
#endif

#ifdef __ISOGRID_CC__
#include "isogrid_cc/ptx/ptx.h"
#endif
