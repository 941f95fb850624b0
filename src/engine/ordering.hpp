#pragma once

// The ordering hooks. Emulated work is done at once, in the order of the calls. A GPU promises less: only
// what streams, events and syncs say. An observer hears of all of these, and so can tell what is really
// ordered.

#include <cstdint>

#include "isogrid/kernel/engine.hpp"
#include "isogrid/memory/executor.hpp"

namespace isogrid::detail::engine {

enum class Stream : std::uint64_t {};
enum class Event : std::uint64_t {};

/// Never the same twice.
Stream new_stream();
Event new_event();

/// Each hook is called before the work that it announces, on the host thread that asked for it.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_launch(Stream, const Launch&) {}
  virtual void on_copy(Stream, const Rows& /*from*/, const Rows& /*to*/) {}
  virtual void on_fill(Stream, const Rows&) {}
  /// The host waits for the stream's work so far.
  virtual void on_sync(Stream) {}
  /// The event now stands for the stream's work so far.
  virtual void on_record(Stream, Event) {}
  /// The stream's later work waits for the event.
  virtual void on_wait(Stream, Event) {}
  /// The host waits for the event.
  virtual void on_event_sync(Event) {}
};

/// The one that is set, or else one that does nothing.
Observer& observer();

/// For the whole process; null sets none.
void set_observer(Observer* observer);

}  // namespace isogrid::detail::engine
