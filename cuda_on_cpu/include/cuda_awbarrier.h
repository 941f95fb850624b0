#pragma once

#include "cuda_awbarrier_primitives.h"

#ifdef __cplusplus
namespace nvcuda::experimental {
ISOGRID_CC_REFUSED_TYPES("nvcuda::experimental's barrier; use cuda::barrier", awbarrier);
}  // namespace nvcuda::experimental
#endif
