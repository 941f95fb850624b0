#pragma once

#include "workloads/everyday/workload.hpp"

namespace bench::everyday {

struct Place {
  int frame, row, col, channel;
};

/// Whose meaning a call has, where the two differ.
enum class Conventions { isogrid, opencv };

double value_in(const Images& images, const std::byte* memory, const Place& place);

/// One value of the job's output, worked out plainly in doubles, and not rounded.
double expected(const Job& job, Conventions conventions, const Place& place);

}  // namespace bench::everyday
