#pragma once

// Flags between operations that no stream orders: two kernels, or a kernel and a copy or the host.

#include "check/shadow.hpp"

namespace isogrid::check {

/// Two accesses of different operations conflict. Returns whether they raise and read a flag, and so are no
/// race. `now` has no serial if it is the host's.
bool are_uses_of_a_flag(Record now, Record earlier);

}  // namespace isogrid::check
