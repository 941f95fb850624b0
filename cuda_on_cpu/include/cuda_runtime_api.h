#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#define CUDART_VERSION 13000
#define CUDART_DEVICE __device__
#define __CUDART_API_VERSION CUDART_VERSION

#include "driver_types.h"

#ifdef __cplusplus
#include "isogrid_cc/runtime/earlier_forms.hpp"
#endif

#endif
