#pragma once

// What PTX's instructions do. The rewriter turns `min.relu.s32 d, a, b;` into
// `d = min<Modifiers<dot::relu, dot::s32>>(a, b)`, and its table says which modifiers and operands each
// function may get. All are templates, so a file pays only for those that it uses.

#include "isogrid_cc/ptx/arithmetic.h"
#include "isogrid_cc/ptx/bits.h"
#include "isogrid_cc/ptx/comparisons.h"
#include "isogrid_cc/ptx/conversions.h"
#include "isogrid_cc/ptx/copies.h"
#include "isogrid_cc/ptx/matrices.h"
#include "isogrid_cc/ptx/memory.h"
#include "isogrid_cc/ptx/special_registers.h"
#include "isogrid_cc/ptx/threads.h"
#include "isogrid_cc/ptx/video.h"
