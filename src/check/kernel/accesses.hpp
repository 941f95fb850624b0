#pragma once

// A kernel's accesses and fences. Each of these is called before the access is made, and never for the
// thread's own stack.

#include "check/kernel/happens_before.hpp"
#include "check/kernel/threads.hpp"

namespace isogrid::check {

void check_plain_access(Thread& thread, const Access& access);
void check_volatile_access(Thread& thread, Access access);
/// `reads` is false for one that may hit memory which nothing has written.
void check_atomic(Thread& thread, const Access& access, bool reads);
void note_compare_and_swap(Thread& thread, const Access& access);
void note_fence(Thread& thread, Scope scope);

void check_alignment(Thread& thread, Address address, std::size_t alignment, Address return_address);
void note_bad_index(Thread& thread, std::int64_t index, const char* array_type, Address return_address);

}  // namespace isogrid::check
