#pragma once

// What CUB and Thrust do on purpose, and their users can neither change nor suffer from.

#include "check/call_paths.hpp"

namespace isogrid::check {

/// Their merges and scans load the padding of their own shared memory, and drop it.
bool is_read_of_librarys_padding(Path read_of_shared_memory);

/// A block of `unique` overwrites an earlier block's input once it has that block's count. No fence orders
/// the two, but the count depends on all of that input.
bool is_compaction_in_place(Path write, Path read);

}  // namespace isogrid::check
