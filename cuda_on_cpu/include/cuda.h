#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__

// CUDA's driver API. Programs test the guard, so it keeps CUDA's name.

#define CUDA_VERSION 13000
#define CUDAAPI
#define CUDA_CB

#include "isogrid_cc/driver_api/calls.h"
#include "isogrid_cc/driver_api/refused.h"
#include "isogrid_cc/driver_api/versions.h"

#endif
