#pragma once

#include <memory>
#include <optional>

#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/core/function_ref.hpp"
#include "isogrid/executors/cpu.hpp"

// Runs a chain whose nodes have their stages: a pass for each step that is stored, and one for the rest.
namespace isogrid::detail {

/// `in_place` says that the sink is also a source.
void transform_on_cpu(const Cpu& exec, CpuProgram& program, bool in_place);

/// What the last pass reads from, for a pattern that asks for strips in an order of its own.
struct CpuValues {
  const Nodes& chain;
  InstructionSet set;
  bool keeps_rows;  ///< Whether it is quicker down a column of strips than along a row.
  /// Unless its `rows` are 0, a reader computes that many whole rows at a time, in such tiles, and keeps
  /// them.
  CpuTiles band{};
};

/// Stores what the plan stores of the whole batch, and then calls `use`.
void with_cpu_values(const Cpu& exec, Nodes& chain, Walk walk, FunctionRef<void(const CpuValues&)> use);

class Stage;

/// Rows and columns of one item. The ends are not included.
struct ItemArea {
  Index item, top, bottom, left, right;
};

/// Computes strips of the last step, with a plane for each channel, on one thread.
class StripReader {
 public:
  explicit StripReader(const CpuValues& values);
  StripReader(const StripReader&) = delete;
  StripReader& operator=(const StripReader&) = delete;
  ~StripReader();

  Extents<2> extents(Index item);

  /// The item's rows, if they lie in memory as one plane.
  std::optional<MemoryRows> in_memory(Index item);

  /// Writes to the planes, which have `strip_slack` to spare, or points them to where the values lie.
  void read(Index item, Index row, Index col, int count, std::byte** planes);

  /// Adds to the sums of each channel, for up to four channels of bytes or of 16-bit integers.
  void add_moments(const ItemArea& area, std::uint64_t* sums, std::uint64_t* squares);

 private:
  const CpuValues& values_;
  std::unique_ptr<Stage> stage_, packed_;
};

}  // namespace isogrid::detail
