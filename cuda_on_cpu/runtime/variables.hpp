#pragma once

// cudaDeviceReset gives the program's `__device__` and like variables the values that they were loaded with.

#include "isogrid_cc/language/records.hpp"

namespace isogrid::cc::runtime {

void keep_first_value(const Variable& variable);
void forget_first_value(const Variable& variable);
void reset_variables();

}  // namespace isogrid::cc::runtime
