#pragma once

// The checker of the process. It hears of the streams' work, and holds what outlasts a launch.

#include <memory>
#include <mutex>
#include <unordered_set>

#include "check/host/copied_gaps.hpp"
#include "check/host/downloads.hpp"
#include "check/regions.hpp"
#include "check/reports/reporter.hpp"
#include "check/timelines.hpp"
#include "engine/ordering.hpp"

namespace isogrid::check {

class Checker final : public detail::engine::Observer {
 public:
  /// Held for every use of the checker, and by a launch for all its run but its stalls.
  class Lock {
   public:
    Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;
    ~Lock();
  };

  bool checks() const override { return true; }
  std::unique_ptr<detail::engine::Watcher> watch(Stream stream, const detail::engine::Launch& launch,
                                                 const detail::engine::Controls& controls) override;

  bool admits(const detail::engine::TransferSide& side) override;
  void on_copy(Stream stream, const Rows& from, const Rows& to) override;
  void on_fill(Stream stream, const Rows& to) override;
  bool on_operand(Stream stream, const detail::engine::Operand& operand) override;
  void on_callback(Stream stream) override;
  void on_callback_end() override;

  void on_sync(Stream stream) override;
  void on_record(Stream stream, Event event) override;
  void on_wait(Stream stream, Event event) override;
  void on_event_sync(Event event) override;
  void on_device_sync() override;
  void forget(Stream stream) override;
  void forget(Event event) override;
  std::shared_ptr<const detail::engine::Caller> caller() override;
  void act_for(const detail::engine::Caller* caller) override;

  void* allocate(std::size_t bytes, Memory memory) override;
  bool release(void* memory, Stream stream) override;
  void on_stream_allocation(void* memory, Stream stream) override;
  void on_stream_free(void* memory, Stream stream) override;
  void on_register(const void* memory, std::size_t bytes, Memory kind, const char* name) override;
  void on_unregister(const void* memory) override;
  void on_symbol_address(const void* memory) override;
  void on_read(const void* memory, std::size_t bytes) override;

  /// Makes the operation its stream's latest, as asked for by the calling host thread.
  Operation& begin(Operation operation);

  /// What happens before the calling host thread's present.
  Clock host_clock() const;
  /// The calling host thread has waited for all that the clock covers.
  void advance_host(const Clock& clock);

  /// Lists leaks and sums up.
  void finish();

  Reporter reporter;
  Regions regions;
  Timelines timelines;
  Downloads downloads;
  CopiedGaps copied_gaps;
  std::unordered_set<Path> polling_reads;  ///< Seen to read a flag again and again.
  std::unordered_set<Path> peeks;          ///< Plain reads seen to feed a compare-and-swap.
  std::uint64_t activity = 0;              ///< Goes up whenever any work gets on.
  bool has_checked_files = false;

 private:
  Region* allocation_at(const void* memory);
  void free_in_stream(Region& region, Stream stream);
  void collect_operations();
  void begin_era();

  std::recursive_timed_mutex mutex_;
  int locks_ = 0;
  std::size_t operations_before_collection_ = 0;
  bool has_watched_ = false;
};

/// Never destroyed, as a static object's destructor may still launch.
Checker& checker();

}  // namespace isogrid::check
