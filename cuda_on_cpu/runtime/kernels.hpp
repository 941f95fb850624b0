#pragma once

#include "isogrid_cc/language/records.hpp"
#include "runtime/queue.hpp"

namespace isogrid::cc::runtime {

/// Refuses what an H100 would not launch.
Work launch_work(const void* kernel, const LaunchShape& shape, void* const* arguments,
                 bool cooperative = false);

/// The same with a launch's attributes. The stream is not looked at.
Work launch_work(const cudaLaunchConfig_t& config, const void* kernel, void* const* arguments);

/// What cudaFuncSetAttribute has changed. Needs no turn.
void forget_settings(const Kernel& kernel);

void reset_kernels();

}  // namespace isogrid::cc::runtime
