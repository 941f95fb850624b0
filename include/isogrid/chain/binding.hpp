#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "isogrid/memory/executor.hpp"
#include "isogrid/memory/region.hpp"

namespace isogrid::detail {

/// Ties a chain to one executor for one launch. It checks the memory that the steps name, and keeps the lists
/// that it staged until the launch is in the stream.
class Binding {
 public:
  Binding(const Executor& exec, std::string_view call) : exec_{exec}, call_{call} {}

  /// Throws SpaceError if the executor cannot reach it, or if a tap or another chain writes to it.
  void reads(const Region& input, std::string_view role);
  /// The same for a list or a table, which no sink may replace even in place.
  void looks_up(const Region& list, std::string_view role);
  /// Says that some value depends on input at other positions than its own, which rules out working in place.
  void moves_pixels() { in_place_is_safe_ = false; }
  /// Throws SpaceError if the executor cannot reach it, or if writing it could change what the chain reads or
  /// what another sink writes.
  void writes(const Region& output) { add_output(output, "sink", in_place_is_safe_); }
  /// The same for the view of a tap, which is written first and so never in place.
  void taps(const Region& output) { add_output(output, "tap", false); }
  /// Whether a sink is also a source.
  bool works_in_place() const { return works_in_place_; }

  /// Says that what is bound from now on belongs to another chain, which runs at the same time.
  void next_chain();

  /// Throws LaunchError during graph capture.
  void require_no_capture(std::string_view reason) const;

  /// Makes a T that lasts until the launch is in the stream.
  template <class T, class... Arguments>
  T& keep(Arguments&&... arguments) {
    return *static_cast<T*>(
        kept_.emplace_back(std::make_shared<T>(std::forward<Arguments>(arguments)...)).get());
  }

  void count_on_success(Index& counter) { counters_.push_back(&counter); }
  /// Says that the launch is in the stream.
  void succeed() {
    for (Index* const counter : counters_) ++*counter;
  }

  /// Whether kernels read the host's memory directly, so that no list needs copying.
  bool on_host() const { return exec_.space() == Space::host; }
  /// A copy in device memory. Throws LaunchError during graph capture, whose replays would outlive the copy.
  const void* stage(std::span<const std::byte> list, Index entries, Index limit, std::string_view entry_name);

 private:
  struct Input {
    Region region;
    bool replaceable;
  };

  void add_output(const Region& output, std::string_view role, bool in_place);

  const Executor& exec_;
  std::string_view call_;
  std::vector<Input> inputs_;
  std::vector<Region> outputs_;
  std::vector<Index*> counters_;
  std::vector<std::shared_ptr<void>> kept_;
  bool in_place_is_safe_ = true, works_in_place_ = false;
};

}  // namespace isogrid::detail
