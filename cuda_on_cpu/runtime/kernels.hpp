#pragma once

#include "isogrid_cc/language/records.hpp"
#include "runtime/queue.hpp"

namespace isogrid::cc::runtime {

/// Refuses what an H100 would not launch.
Work launch_work(const void* kernel, const LaunchShape& shape, void* const* arguments,
                 bool cooperative = false);

/// What cudaFuncSetAttribute has changed. Needs no turn.
void forget_settings(const Kernel& kernel);

void reset_kernels();

}  // namespace isogrid::cc::runtime
