#include "isogrid/memory/executor.hpp"

#include <typeinfo>

#include "core/environment.hpp"
#include "core/text.hpp"

namespace isogrid {

namespace detail {

void Tally::count_copy(Space from, Space to, Index bytes) {
  const bool up = to == Space::device;
  if (bytes == 0 || up == (from == Space::device)) return;
  ++(up ? uploads : downloads);
  (up ? uploaded_bytes : downloaded_bytes) += bytes;
}

Backend::Backend() : waits_after_launch{switched_on("ISOGRID_WAIT_AFTER_LAUNCH")} {}

void finish_launch(const Executor& exec, std::string_view call) {
  Backend& backend = backend_of(exec);
  // A launch that goes into a graph does not run now, and waiting would spoil the capture.
  if (!backend.waits_after_launch || backend.capturing()) return;
  try {
    backend.sync();
  } catch (const DeviceError& fault) {
    throw DeviceError{text(call, ": this launch failed, as found by ", fault.what())};
  }
}

}  // namespace detail

Counters Executor::counters() const {
  const detail::Tally& tally = backend_->tally;
  return {tally.uploads, tally.uploaded_bytes, tally.downloads, tally.downloaded_bytes, tally.allocations};
}

double Event::seconds_since(const Event& start) const {
  const detail::Marker &first = *start.marker_, &last = *marker_;
  if (typeid(first) != typeid(last))
    throw DeviceError{"seconds_since: the two events are on different clocks; record both on one executor"};
  first.sync();
  last.sync();
  return last.seconds_since(first);
}

}  // namespace isogrid
