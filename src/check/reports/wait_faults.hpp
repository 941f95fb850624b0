#pragma once

// One function for each fault of a barrier or a warp call, which words its report.

#include "check/kernel/threads.hpp"

namespace isogrid::check {

void report_other_barrier(const Thread& thread, const Thread& first);
void report_skipped_barrier(const Thread& waiter, const Thread& skipper);
void report_deadlock(const BlockState& block);
void report_endless_spin(const Thread& thread, const Grid& grid);

void report_lane_outside_mask(const Thread& thread);
void report_absent_source(const Thread& reader);

}  // namespace isogrid::check
