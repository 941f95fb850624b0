#pragma once

// The ordering hooks. Emulated work is done in the order of the calls, unless it has to wait. A GPU promises
// less: only what streams, events and syncs say. An observer hears of all of these, and so can tell what is
// really ordered.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "engine/watcher.hpp"
#include "isogrid/kernel/engine.hpp"
#include "isogrid/memory/executor.hpp"

namespace isogrid::detail::engine {

enum class Stream : std::uint64_t {};
enum class Event : std::uint64_t {};

/// Never the same twice.
Stream new_stream();
Event new_event();

inline constexpr int stream_number_bits = 40;

/// What messages call a stream. An engine's first is 1.
constexpr std::uint64_t number_of(Stream stream) {
  return static_cast<std::uint64_t>(stream) % (std::uint64_t{1} << stream_number_bits);
}

enum class Memory : std::uint8_t {
  device,
  pinned,
  managed,
  heap,      ///< From `malloc` in a kernel.
  constant,  ///< A `__constant__` variable.
  shared,
};

/// Stands for no stream.
inline constexpr Stream at_once{};

/// The memory that a call of the CUDA runtime gives a copy or a fill to read or to write.
struct TransferSide {
  /// Where the call says that it lies. The last is for memory that a library uses on the calling thread.
  enum class Claim : std::uint8_t { anywhere, host, device, symbol, used_by_host };

  const void* data;
  std::size_t bytes;
  Claim claim;
  bool is_written;
};

/// The memory that a library's function reads or writes through one of its arguments.
struct Operand {
  const char* function;
  std::span<const Rows> parts;
  bool is_written;
};

/// An observer's record of the host thread that asked for some work, and of where it did.
struct Caller;

/// Each hook is called before the work that it announces, on the host thread that asked for it or on one that
/// acts for that thread.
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
  /// The host waits for all streams.
  virtual void on_device_sync() {}
  /// Until `on_callback_end`, the calling thread runs the function as work of the stream.
  virtual void on_callback(Stream) {}
  virtual void on_callback_end() {}
  /// No hook will name it again.
  virtual void forget(Stream) {}
  virtual void forget(Event) {}

  // The rest matters only to the checker.

  /// If so, all memory that kernels can reach must come from `allocate`, or be told to `on_register`.
  virtual bool checks() const { return false; }

  /// For work that may be done later, or by another thread.
  virtual std::shared_ptr<const Caller> caller() { return nullptr; }
  /// The calling thread's hooks count as that caller's, until it passes null.
  virtual void act_for(const Caller*) {}

  /// Aligned to 512 bytes, or to 16 on the heap, and already filled with a pattern that must be left in it.
  /// Null if there is no room.
  virtual void* allocate(std::size_t /*bytes*/, Memory) { return nullptr; }
  /// Takes any pointer that the program frees, and reports those that it should not. Returns whether it was
  /// from `allocate`.
  virtual bool release(void*, Stream) { return false; }

  /// Memory from `allocate` may be used from this place in the stream on, and holds nothing yet.
  virtual void on_stream_allocation(void*, Stream) {}
  /// It may not be used after this place, but keeps its address until `release`, as a graph's memory does.
  virtual void on_stream_free(void*, Stream) {}

  /// Reports what is wrong with it. Returns false if the transfer must not be made.
  virtual bool admits(const TransferSide&) { return true; }

  /// A function of a library such as cuBLAS is about to use the operand. Returns false if it must not.
  virtual bool on_operand(Stream, const Operand&) { return true; }

  /// A variable, host memory that the program pins, or an allocation that is older than the checker. It
  /// counts as written. The name may be null.
  virtual void on_register(const void*, std::size_t /*bytes*/, Memory, const char* /*name*/) {}
  virtual void on_unregister(const void*) {}
  /// The host has asked for a variable's address on the device.
  virtual void on_symbol_address(const void*) {}

  /// The running thread of a kernel reads through code that is not instrumented, as a texture fetch does.
  virtual void on_read(const void*, std::size_t /*bytes*/) {}

  /// For the launch that `on_launch` has just announced. Null unless it checks.
  virtual std::unique_ptr<Watcher> watch(Stream, const Launch&, const Controls&) { return nullptr; }
};

/// The one that is set, or else the checker once a checked file is loaded, or else one that does nothing.
Observer& observer();

/// For the whole process; null sets none.
void set_observer(Observer* observer);

/// For a checker that comes into the process after this engine. Its caller registers the memory so far.
void attach_checker(Observer& checker);

}  // namespace isogrid::detail::engine
