#ifndef __DRIVER_TYPES_H__
#define __DRIVER_TYPES_H__

// Programs test the guards of this header and its neighbours, so those keep CUDA's names.

#include <limits.h>

#include "isogrid_cc/runtime/graphs.h"
#include "isogrid_cc/runtime/modules.h"
#include "isogrid_cc/runtime/refused.h"
#include "isogrid_cc/runtime/textures.h"
#include "library_types.h"
#include "vector_types.h"

#endif
