#pragma once

#define _COOPERATIVE_GROUPS_H_
#define _CG_HAS_CLUSTER_GROUP

#ifdef __CUDACC__
// NVIDIA's brings these along, and programs count on it.
#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdio>

#include "cuda_fp8.h"
#include "isogrid_cc/device/groups/collectives.h"
#endif
