#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "isogrid/chain/pitched.hpp"
#include "isogrid/executors/instruction_set.hpp"
#include "isogrid/planner/plan.hpp"

// On the CPU a step is a stage, which computes a strip of a row from strips of the stage before it. Stages
// are compiled once, in the library, and know types and parameters only at run time. What a step's
// `cpu_stage` gives is a recipe, from which each thread makes a stage of its own. It may borrow the step's
// definition.
namespace isogrid::detail {

using Recipe = std::shared_ptr<const StageRecipe>;

/// Asks a step's definition, whose type is forgotten, about one item.
template <class Answer, class... Arguments>
class PerItem {
 public:
  /// `ask` is a lambda with no captures.
  template <class Definition, class Ask>
    requires std::is_empty_v<Ask>
  PerItem(const Definition& definition, Ask)
      : definition_{&definition}, ask_{[](const void* erased, Index item, Arguments... arguments) -> Answer {
          return Ask{}(*static_cast<const Definition*>(erased), item, arguments...);
        }} {}

  Answer operator()(Index item, Arguments... arguments) const {
    return ask_(definition_, item, arguments...);
  }

 private:
  const void* definition_;
  Answer (*ask_)(const void*, Index, Arguments...);
};

/// The rows of an image or of one of its planes, of any type.
struct MemoryRows {
  std::byte* first = nullptr;
  Index pitch = 0;

  MemoryRows() = default;
  MemoryRows(std::byte* start, Index row_bytes) : first{start}, pitch{row_bytes} {}

  template <class T>
  MemoryRows(const Pitched<T>& rows) : first{const_cast<std::byte*>(rows.first)}, pitch{rows.pitch} {}
};

/// Where a strip's values lie: one array of packed pixels, or one for each channel. The flags of masked
/// values follow, and a join has the planes of all its chains in a row.
using Planes = std::byte* const*;

/// Loads that one pointer alone. They were stored one by one, and a wider load would have to wait until every
/// earlier store has reached memory, the streaming ones included.
ISOGRID_HD ISOGRID_INLINE std::byte* plane_at(Planes planes, int plane) {
  return static_cast<std::byte* const volatile*>(planes)[plane];
}

/// What one call of a compiled loop works on.
struct LoopCall {
  const void* parameters;
  Index item, row, col;
  int count;
  Planes input;  ///< For a window, the planes of each of its rows in turn.
  Planes output;
  /// After a bilinear resize the input is the blend of `input` and these, with this weight on them.
  Planes lower = nullptr;
  float weight = 0;
};

/// Made from a template for the instruction set that it is given.
using Loop = void (*)(InstructionSet, const LoopCall&);

/// Point operations in a row.
struct PointLoop {
  std::shared_ptr<const void> parameters;
  Loop loop;
  /// Stores past the caches, or returns false. Null if there is no such form.
  bool (*streaming_loop)(InstructionSet, const LoopCall&);
  bool by_channel;  ///< It takes one plane at a time, and so packed pixels too.
  bool blends;
};

Recipe point_stage(PointLoop loop);

/// `saturate_cast` between two tuned channel types.
Recipe cast_stage();

/// `gray` of tuned channels.
Recipe gray_stage();

/// Lays the planes of the chain and of the node's inputs side by side.
Recipe join_stage();

/// The end of a chain on the CPU. Like a StageRecipe, it is made into an object for each thread.
class SinkRecipe;

/// The steps of a chain, and where their values go.
struct CpuProgram {
  Nodes nodes;
  std::shared_ptr<const SinkRecipe> sink;
};

}  // namespace isogrid::detail
