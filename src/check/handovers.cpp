#include "check/handovers.hpp"

#include "check/checker.hpp"

namespace isogrid::check {

// A copy cannot be volatile or atomic, and hosts often are not. So one such access is enough, if it is that
// of a kernel which seems to wait.
bool are_uses_of_a_flag(Record now, Record earlier) {
  if (is_plain(now.use()) == is_plain(earlier.use())) return !is_plain(now.use());
  Timelines& timelines = checker().timelines;
  const Record marked = is_plain(now.use()) ? earlier : now, plain = is_plain(now.use()) ? now : earlier;
  const Operation* const kernel = timelines.find(marked.serial());
  const Operation* const other = timelines.find(plain.serial());
  if (kernel == nullptr || kernel->type != Operation::Type::launch) return false;
  const bool is_hosts = other == nullptr || other->is_on_host();

  if (is_plain(now.use()))
    return kernel->has_stalled || (is_hosts && checker().polling_reads.contains(marked.path()));
  const bool came_during_a_stall = plain.serial() > kernel->last;
  return came_during_a_stall || (!writes(now.use()) && (is_hosts || other->is_flag_sized));
}

}  // namespace isogrid::check
