#include "compiler/gangs/obstacles.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>

#include "compiler/call_graph.hpp"
#include "compiler/optimize.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

/// Each thread of a block has this much at once, where a fiber that never waits lends its stack to the next.
constexpr std::uint64_t most_variable_bytes = 32'768;

Obstacle obstacle_in(const Instruction& instruction, const Functions& meeting) {
  if (primitive_of(instruction) == Primitive::grid_barrier) return "it may wait for its whole grid";
  if (primitive_of(instruction) == Primitive::meet_warps) return "it may wait for a tile of several warps";
  if (primitive_of(instruction) == Primitive::sleep)
    return "it may wait at a named barrier, at an mbarrier or for its cluster";
  if (may_call(instruction, meeting)) return "its threads may meet in a function that cannot be inlined";
  if (instruction.isTerminator() && !isa<BranchInst, ReturnInst, UnreachableInst>(instruction))
    return "it has a computed goto, or cleans up after an exception";
  const auto* const variable = dyn_cast<AllocaInst>(&instruction);
  if (variable != nullptr && !variable->isStaticAlloca()) return "it calls alloca";
  return std::nullopt;
}

/// A warp call completes with the lanes that are at it. On a GPU, lanes that are elsewhere may still join it
/// from another call of its kind with the same mask.
bool may_pair_with_another(const CallBase& call, const Shapes& shapes) {
  const BasicBlock* const own = call.getParent();
  const ArrayRef<BasicBlock*> parked = shapes.divergence().parked_during(own);
  if (parked.empty()) return false;
  // A program that works out a mask for a part of its warp has each of those lanes come to the same call,
  // unless it has written that call on both sides of a branch.
  const auto* const mask = dyn_cast<ConstantInt>(call.getArgOperand(0));
  df_iterator_default_set<const BasicBlock*> seen{};
  if (mask == nullptr || !mask->isMinusOne())
    for (const BasicBlock* later : depth_first(own)) seen.insert(later);

  const auto is_another = [&](const Instruction& other) {
    return other.getParent() != own && primitive_of(other) == primitive_of(call) &&
           other.getOperand(0) == call.getArgOperand(0);
  };
  for (const BasicBlock* start : parked)
    for (const BasicBlock* block : depth_first_ext(start, seen))
      if (any_of(*block, is_another)) return true;
  return false;
}

}  // namespace

Obstacle obstacle_to_gangs(Function& gang, const Functions& meeting) {
  std::uint64_t variable_bytes = 0;
  for (const Instruction& instruction : instructions(gang)) {
    if (const Obstacle obstacle = obstacle_in(instruction, meeting)) return obstacle;
    if (const auto* const variable = dyn_cast<AllocaInst>(&instruction))
      variable_bytes +=
          variable->getAllocationSize(gang.getParent()->getDataLayout()).value_or(TypeSize::getZero());
  }
  return variable_bytes > most_variable_bytes ? Obstacle{"each thread has over 32 KiB of variables"}
                                              : std::nullopt;
}

Obstacle obstacle_to_vectors(Function& gang, const Shapes& shapes) {
  for (const Instruction& instruction : instructions(gang)) {
    Type* const type = instruction.getType();
    if (!type->isVoidTy() && !fits_lanes(type) && !shapes.of(&instruction).is_uniform())
      return "no vector holds the type of one of its values";
    const Primitive primitive = primitive_of(instruction);
    if (is_barrier(primitive) && !shapes.divergence().parked_during(instruction.getParent()).empty())
      return "only some lanes of a warp may come to a barrier";
    if (primitive == Primitive::fold_lanes && !isa<ConstantInt>(instruction.getOperand(2)))
      return "it chooses a warp's reduction at run time";
    if (takes_lane_mask(primitive) && may_pair_with_another(cast<CallBase>(instruction), shapes))
      return "the lanes of a warp may meet from different warp calls";
  }
  return std::nullopt;
}

}  // namespace isogrid::cc::compiler
