#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "isogrid/planner/grid_edges.hpp"
#include "isogrid/planner/shape.hpp"
#include "isogrid/planner/statistics.hpp"

// A chain as a value, with its types erased, and the planner's passes that need its sizes. They take any list
// of steps, whether a template made it or a program at run time.
namespace isogrid::detail {

struct Node;
class StageRecipe;
struct DeviceValue;

/// A source and the steps after it, once `rewrite` has been applied.
using Nodes = std::vector<Node>;

/// How the result of a step gets to the next.
enum class Edge {
  inlined,  ///< In registers on a grid; in a strip on the CPU.
  tiled,    ///< Through shared memory on a grid; through line buffers or a tile on the CPU.
  stored,   ///< Through the workspace, a few whole images at a time.
};

/// Values that are exactly some 16-bit integers times `unit`.
struct FixedPoint {
  float unit = 1;
  int lowest = 0, highest = 0;
  int weight_scale = 1;  ///< Makes whole numbers of the weights of the step that gives them.
};

/// A step, with what its parameters add to its declaration.
struct Node {
  Declaration declared;
  int number = 0;  ///< As users count: the two passes of a filter have the same.
  Shape shape;
  std::vector<Nodes> inputs;  ///< The other chains that a join reads.

  std::vector<float> weights;   ///< Of a window that is a weighted sum, unless it has a constant border.
  double radius = 0;            ///< Of a resampling filter, in output pixels, or input pixels if it enlarges.
  std::optional<double> zoom;   ///< Of a gather: the input pixels under an output pixel, if that is known.
  std::optional<Items> picked;  ///< Of a step that picks items: all that it may pick, if that is known.
  Statistics statistics{};

  /// Null for a point operation that runs in the loop of the next. See chain/cpu_stage.hpp.
  std::shared_ptr<const StageRecipe> stage;
  /// For a kernel that is compiled at run time. See pipeline/device_value.hpp.
  const DeviceValue* definition = nullptr;
  bool compiles_at_run_time = false;  ///< Said of the whole chain, by its source.

  // What the planner decides.
  Edge edge = Edge::inlined;
  bool ends_loop = true;
  bool tabulated = false;  ///< Its loop is run once for each byte, and then looked up.
  std::optional<FixedPoint> fixed_point;

  // While the plan runs.
  StoredImages stored{};
  bool stored_already = false;  ///< By an earlier part of the batch, which needed the same images.

  // These are out of line, because they are much code to compile for each file.
  Node(const Declaration& declaration, int step_number, const Shape& result);
  Node(const Node&);
  Node(Node&&) noexcept;
  Node& operator=(const Node&);
  Node& operator=(Node&&) noexcept;
  ~Node();

  const StepTraits& traits() const { return declared.traits; }
};

Node& append_node(Nodes& chain, const Declaration& declared, int number, const Shape& shape);

/// Puts a point operation that the back end needs into a chain, before the node at `place`.
void add_node(Nodes& chain, std::size_t place, const Declaration& declared);

struct Plan {
  /// The chain runs for this many of its items at a time.
  Index items_at_once = 0;
  std::size_t workspace_bytes = 0;
};

/// `in_parts` says whether the ending can take the items a few at a time.
Plan plan_for_grid(Nodes& chain, const Ending& ending, bool in_parts);

/// Under `Scheme::resampling`, for a launch of so many items that has that step at its core.
PatchSize resampling_tile(const Nodes& chain, int core, Index items);

/// Under `Scheme::cubic` and `Scheme::sampling`: several, if that leaves threads enough.
int rows_for_thread(Scheme scheme, const Shape& shape, Index items);

/// The order in which a pattern on the CPU asks for the strips of a chain.
enum class Walk {
  tiles,       ///< As `choose_tiles` says, and a few items at a time.
  columns,     ///< All the way down a column of strips.
  bands,       ///< Down a few rows, and then to the right.
  rows,        ///< Along each row.
  rows_twice,  ///< The same, in two passes.
  items,       ///< The same strip of each item in turn.
};

Plan plan_for_cpu(Nodes& chain, Walk walk);

/// Gives each stored step and all statistics their part of the plan's workspace, for a run that gives those
/// items.
void place_stored_steps(Nodes& chain, Items wanted, std::byte* workspace);

/// A task of the CPU goes down `rows` strips, each of `cols` values.
struct CpuTiles {
  Index rows, cols;
  bool keeps_rows;        ///< Whether that is quicker than going along the rows.
  bool by_tiles = false;  ///< Whether a step computes a whole tile as soon as one strip of it is read.
};

/// For a pass that ends with these steps.
CpuTiles choose_tiles(std::span<const Node> chain, Index items, int threads);

/// What each thread plans by. Tests change it, to try plans that would not be chosen.
struct PlannerSettings {
  enum class Choice { by_cost, always_fuse, always_store };

  std::size_t workspace_bytes = std::size_t{512} << 20;
  Choice choice = Choice::by_cost;
};

PlannerSettings& planner_settings();

/// The table that `describe` prints.
std::string describe_plans(const Nodes& chain);

}  // namespace isogrid::detail
