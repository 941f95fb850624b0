#include "isogrid/memory/executor.hpp"

#include <typeinfo>

#include "core/environment.hpp"
#include "core/text.hpp"
#include "isogrid/memory/workspace.hpp"

namespace isogrid {

namespace detail {

void Tally::count_copy(Space from, Space to, Index bytes) {
  const bool up = to == Space::device;
  if (bytes == 0 || up == (from == Space::device)) return;
  ++(up ? uploads : downloads);
  (up ? uploaded_bytes : downloaded_bytes) += bytes;
}

Backend::Backend() : waits_after_launch{switched_on("ISOGRID_WAIT_AFTER_LAUNCH")} {}

std::shared_ptr<Marker> mark_for_other_threads(const Executor& exec) {
  Backend& backend = backend_of(exec);
  return backend.has_stream_per_thread() && !backend.capturing() ? backend.record(Timing::off) : nullptr;
}

void finish_launch(const Executor& exec, std::string_view call) {
  Backend& backend = backend_of(exec);
  // A launch that goes into a graph does not run now, and waiting would spoil the capture.
  if (!backend.waits_after_launch || backend.capturing()) return;
  try {
    exec.sync();
  } catch (const DeviceError& fault) {
    throw DeviceError{text(call, ": this launch failed, as found by ", fault.what())};
  }
}

}  // namespace detail

void Executor::sync() const {
  backend_->sync();
  if (const auto report = backend_->take_overflow_report()) detail::throw_overflow(*report);
}

void Event::sync() const {
  marker_->sync();
  if (const auto report = marker_->take_overflow_report()) detail::throw_overflow(*report);
}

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
