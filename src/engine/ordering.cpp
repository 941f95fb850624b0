#include "engine/ordering.hpp"

#include <atomic>

namespace isogrid::detail::engine {

// Weak, so that it is null unless the checker was loaded together with this engine, or before it.
extern "C" [[gnu::weak]] Observer* isogrid_checker();

namespace {

std::atomic<std::uint64_t> last_handle = 0;
std::atomic<Observer*> chosen_observer = nullptr;
std::atomic<Observer*> late_checker = nullptr;

/// The engines of a process share one checker, so each puts bits of its own above its numbers.
std::uint64_t new_handle() {
  const std::uint64_t page_of_this_engine = reinterpret_cast<std::uintptr_t>(&last_handle) >> 12;
  return page_of_this_engine << stream_number_bits | ++last_handle;
}

}  // namespace

Stream new_stream() { return Stream{new_handle()}; }
Event new_event() { return Event{new_handle()}; }

Observer& observer() {
  // Never destroyed, as a static object's destructor may still use an executor.
  static auto* const standing = isogrid_checker != nullptr ? isogrid_checker() : new Observer;
  Observer* const chosen = chosen_observer;
  Observer* const late = late_checker;
  return chosen != nullptr ? *chosen : *(late != nullptr ? late : standing);
}

void set_observer(Observer* observer) { chosen_observer = observer; }

void attach_checker(Observer& checker) { late_checker = &checker; }

}  // namespace isogrid::detail::engine
