#pragma once

// A thread's asynchronous copies. The bytes move at once here, but on a GPU at any time until that same
// thread waits for them: no barrier does. So any access to them in between is a race, and the write counts as
// made at the wait. A copy that is tied to a barrier ends instead when any thread passes that.

#include "check/kernel/threads.hpp"

namespace isogrid::check {

/// For a write that has been checked as any other.
void start_copy(Thread& thread, Region& region, const Access& to);

/// The thread's copies since the last call become a batch.
void commit_copies(Thread& thread);

/// Ends all the batches but the latest `left_in_flight`.
void wait_for_copies(Thread& thread, std::size_t left_in_flight);

/// Takes the thread's copy to this place, or with 0 all of its copies, out of its batches.
void tie_copies(Thread& thread, std::uint64_t signal, Address destination);
void end_tied_copies(BlockState& block, std::uint64_t signal);

/// Bulk stores have batches of their own. If the thread's latest copy went to `destination`, it is the
/// store's write.
void start_bulk_store(Thread& thread, Address destination, const Access& from);
void commit_bulk_stores(Thread& thread);
void wait_for_bulk_stores(Thread& thread, std::size_t left_in_flight, bool only_for_reads);

/// For the copies that no thread has waited for, once all have returned.
void end_copies(BlockState& block);

}  // namespace isogrid::check
