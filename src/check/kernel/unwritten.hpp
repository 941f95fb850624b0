#pragma once

// A kernel's reads of memory that nothing has written.
//
// To copy the padding of a buffer is no fault. The checker sees no arithmetic, but it does see the values
// that a thread loads, stores and compares. When the thread ends, each such read is judged by these:
//
//   - The thread compared the poison, or stored the NaN that arithmetic makes of it: an error.
//   - It did not store the poison again: an error, or a warning if that went to a local array.
//   - It did, and the bytes are then unwritten in turn. But it kept the poison in a variable, and went on to
//     store a value which it had not loaded or held before: a warning.

#include "check/kernel/threads.hpp"

namespace isogrid::check {

/// None of the bytes has been written. `last_plain` is as the thread's was before this read.
void on_unwritten_read(Thread& thread, Region& region, const Access& read, Address last_plain);

// These are for a thread that carries poison.

/// Before each access. The region is null for the thread's own stack.
void follow_poison(Thread& thread, Region* region, const Access& access);
/// The thread's last store has been made, and others may come to see it.
void settle_store(Thread& thread);
/// An operand of a comparison or a switch has the bits of poison.
void follow_comparison(Thread& thread, std::size_t bytes, Address return_address);
/// Reports those that have not turned out to be mere copies.
void report_unwritten_reads(Thread& thread);

}  // namespace isogrid::check
