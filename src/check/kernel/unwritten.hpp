#pragma once

// A kernel's reads of memory that nothing has written.
//
// To copy the padding of a buffer is no fault. The checker sees no values in registers, but it does see what
// a thread stores: so such a read counts as a copy if the thread goes on to store the very poison that it
// read. The bytes that it stores are then unwritten in turn. Any other such read is reported when its thread
// ends.

#include "check/kernel/threads.hpp"

namespace isogrid::check {

/// None of the bytes has been written. `last_plain` is as the thread's was before this read.
void on_unwritten_read(Thread& thread, Region& region, const Access& read, Address last_plain);

// These are for a thread that carries poison.

/// Before each access. The region is null for the thread's own stack.
void follow_poison(Thread& thread, Region* region, const Access& access);
/// The thread's last store has been made, and others may come to see it.
void settle_store(Thread& thread);
/// Reports those that have not turned out to be copies.
void report_unwritten_reads(Thread& thread);

}  // namespace isogrid::check
