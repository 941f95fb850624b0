#pragma once

#include "runtime/work.hpp"

namespace isogrid::cc::runtime {

// For the nodes of a graph, which use the event anew at each launch.
Work event_record_work(cudaEvent_t event);
Work event_wait_work(cudaEvent_t event);

void reset_events();

}  // namespace isogrid::cc::runtime
