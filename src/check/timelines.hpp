#pragma once

// Happens-before between whole operations: what streams, events and syncs order.

#include <algorithm>
#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "check/shadow.hpp"
#include "check/vector_clock.hpp"
#include "engine/ordering.hpp"

namespace isogrid::check {

using detail::engine::Event;
using detail::engine::Stream;

struct Operation;

constexpr Serial later_serial(Serial one, Serial other) { return std::max(one, other); }

/// The operations that happen before some point.
struct Clock {
  Serial floor = 1;                          ///< All below it do.
  VectorClock<Serial, later_serial> latest;  ///< And each timeline's up to this one, by its slot.
  int era = 0;                               ///< How often the serials had run out.

  void join(const Clock& other);
  bool covers(const Operation& operation) const;
  bool operator==(const Clock&) const = default;
};

/// One piece of a stream's work, or a stretch of a host thread's accesses. A launch has a serial for each
/// block, and is a new operation after each grid sync.
struct Operation {
  enum class Type { launch, copy, fill, callback, allocation, library_call, host };

  Type type;
  Stream stream;  ///< A host thread has a timeline like a stream's.
  Path path = 0;  ///< Of the call on the host.
  Grid grid{};
  std::string name{};     ///< Of the kernel, or else of the call that launched it.
  bool is_named = false;  ///< Whether `name` is the kernel's.
  Stream host_thread{};   ///< The timeline of the one that asked for it.

  bool is_running = false;     ///< A launch that may make more accesses.
  bool has_fenced = false;     ///< A launch whose flags may hand its data to others.
  bool has_stalled = false;    ///< A launch that has let others run.
  bool is_flag_sized = false;  ///< A copy or fill of 8 bytes at most.

  Serial first = 0;
  Serial last = 0;
  std::uint32_t slot = 0;  ///< Of its stream, in clocks.
  Clock before{};
  Serial overlapped = 0;   ///< The first serial of a kernel that this launch may start beside.
  bool is_in_use = false;  ///< See `Timelines::keep`.

  /// `before`, and the operation itself.
  Clock after() const;
  bool is_on_host() const { return type == Type::host || type == Type::callback; }
};

class Timelines {
 public:
  /// Whether there are serials left for so many blocks.
  bool has_room(Index blocks) const;
  /// Forgets all operations, and starts the serials anew.
  void begin_era();

  /// Gives the operation its serials, and puts it after the stream's work so far and after `host`. The result
  /// is valid until the next operation begins.
  Operation& begin(Operation operation, const Clock& host);

  /// Null for one that no access is recorded under.
  Operation* find(Serial serial);
  /// The stream's latest operation, if that is kept and the stream has awaited no event that came after it.
  const Operation* unawaited_of(Stream stream);
  void wait(Stream stream, Event event);
  bool precedes(Serial serial, const Clock& clock) {
    if (serial < clock.floor) return true;
    const Operation* const operation = find(serial);
    return operation == nullptr || clock.covers(*operation);
  }

  /// Changes nothing that the clock covers, but lets `precedes` answer by the floor more often.
  void raise_floor(Clock& clock);

  Clock clock_of_nothing() const { return {.latest = {}, .era = era_}; }
  Clock clock_of_all() const { return {.floor = next_, .latest = {}, .era = era_}; }
  Clock& clock_of(Stream stream) { return streams_[stream]; }
  Clock& clock_of(Event event) { return events_[event]; }
  void forget(Stream stream) {
    streams_.erase(stream);
    unawaited_.erase(stream);
  }
  void forget(Event event) { events_.erase(event); }

  // An operation matters only as long as an access is recorded under it, however old it is. The rest are
  // collected by mark and sweep.
  std::size_t size() const { return operations_.size(); }
  void keep(Serial serial);
  void drop_all_but_kept();

 private:
  std::uint32_t slot_of(Stream stream);

  int era_ = 0;
  Serial next_ = 1;
  std::deque<Operation> operations_;
  std::unordered_map<Stream, Clock> streams_;
  std::unordered_map<Event, Clock> events_;
  std::unordered_map<Stream, Serial> unawaited_;

  // A slot passes to another stream once its operations are gone. What clocks still hold in it is then older
  // than any serial of the new stream, and so covers nothing.
  std::unordered_map<Stream, std::uint32_t> slots_;
  std::vector<std::uint32_t> free_slots_;
};

}  // namespace isogrid::check
