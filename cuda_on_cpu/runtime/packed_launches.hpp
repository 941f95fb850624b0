#pragma once

#include "runtime/work.hpp"

namespace isogrid::cc::runtime {

/// A launch as graphs and the driver API give it: with a pointer to each argument, or with all of them packed
/// into one buffer that `extra` names.
Work launch_work(KernelParameters parameters);

}  // namespace isogrid::cc::runtime
