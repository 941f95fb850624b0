#pragma once

#define _COOPERATIVE_GROUPS_H_
#define _CG_HAS_CLUSTER_GROUP

#ifdef __CUDACC__
#include "isogrid_cc/device/groups/collectives.h"
#endif
