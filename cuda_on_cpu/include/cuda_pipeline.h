#pragma once

#include "cuda_pipeline_primitives.h"

#ifdef __cplusplus
namespace nvcuda::experimental {
ISOGRID_CC_REFUSED_TYPES("nvcuda::experimental's pipeline; use cuda::pipeline", pipeline);
ISOGRID_CC_REFUSED_CALLS("nvcuda::experimental's copies; use cuda::memcpy_async", memcpy_async);
}  // namespace nvcuda::experimental
#endif
