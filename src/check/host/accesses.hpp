#pragma once

// The accesses of host code, in host functions too.

#include "check/access.hpp"
#include "check/regions.hpp"
#include "check/timelines.hpp"

namespace isogrid::check {

/// For an address that `interest` covers. Takes the checker's lock.
void check_host_access(const Access& access);

/// For `memcmp`, which uses every byte: reports a gap of unwritten ones, wherever in the range it lies.
void check_host_comparison(const Access& read);

/// A read is announced before it is made, so a kernel may raise a flag in between. This looks again at the
/// last flag that the calling thread has read.
void settle_flag_read();

/// For the host, a copy or a fill. Reports the recorded accesses that conflict with this one and that `clock`
/// does not cover. Records it under `serial`, unless that is 0. Returns what the flags that it reads hand
/// over.
Clock check_order(Region& region, const Access& access, Record now, Serial serial, const Clock& clock);

}  // namespace isogrid::check
