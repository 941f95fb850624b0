#pragma once

// Barriers and warp calls: whether the threads meet as they must. The engine says when a thread leaves and
// when it comes back. The first to come back from a wait finds all the others still in it, and completes it
// for them.

#include "check/kernel/threads.hpp"

namespace isogrid::check {

/// The thread is about to wait, or to return. Settles all that hangs on its last access.
void settle_last_access(Thread& thread);

void begin_wait(Thread& thread, Wait wait, Site site, Address return_address);
void arrive_at_barrier(Thread& thread, Site site, Address return_address);
void arrive_in_warp(Thread& thread, const WarpCall& call);

void complete_barrier(BlockState& block);
void complete_warp_call(Thread& thread);

/// The engine has found a deadlock in some block.
void report_if_deadlocked(const BlockState& block);

}  // namespace isogrid::check
