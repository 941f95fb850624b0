#include "compiler/gangs/block_function.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/call_graph.hpp"
#include "compiler/gangs/block_loop.hpp"
#include "compiler/gangs/costs.hpp"
#include "compiler/gangs/obstacles.hpp"
#include "compiler/gangs/prepare.hpp"
#include "compiler/gangs/private_memory.hpp"
#include "compiler/gangs/widen.hpp"
#include "compiler/optimize.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

/// Blocks with rows are most often 16 threads wide. A gang lies within one row.
constexpr unsigned lanes_of_a_row = 16;

/// A function in between, which goes with this.
using Draft = std::unique_ptr<Function, decltype([](Function* function) { function->eraseFromParent(); })>;

BlockFunction on_fibers(StringRef reason) { return {("runs on fibers, since " + reason).str()}; }

bool depends_on_warps(Function& function) {
  return any_of(instructions(function),
                [](const Instruction& one) { return concerns_warp(primitive_of(one)); });
}

/// Such a kernel is all but always launched with whole warps. Where that is known, a thread's number in the
/// grid shows which warp it is in.
bool shuffles_whole_warps(Function& function) {
  return any_of(calls_of(Primitive::shuffle, function), [](const CallBase* call) {
    const auto* const mask = dyn_cast<ConstantInt>(call->getArgOperand(0));
    return mask != nullptr && mask->isMinusOne();
  });
}

BlockFunction finish(Function& gang, Gangs gangs, Frame frame, const Twine& account) {
  Function* const function = make_block_function(gang, gangs, frame);
  function->addFnAttr(entry_mark);
  return {.account = account.str(),
          .function = function,
          .gang_threads = gangs.threads,
          .frame_bytes = frame.bytes(),
          .needs_avx512 = gangs.simd == Simd::avx512};
}

}  // namespace

BlockCompiler::BlockCompiler(Module& device, const Functions& waiting, const Settings& settings)
    : waiting_(waiting), settings_(settings), meeting_(functions_reaching(device, [](const Instruction& one) {
        return meets_threads(primitive_of(one));
      })) {}

BlockFunction BlockCompiler::compile(Function& entry, bool uses_shared_memory) const {
  if (settings_.check) return on_fibers("the checker follows each thread");
  if (!settings_.optimized) return on_fibers("it is not optimized");
  if (settings_.simd == Simd::none) return on_fibers("--simd is none");
  if (waiting_.contains(&entry)) return on_fibers("it may wait in a loop, or in another file's function");

  if (!uses_shared_memory && !settings_.lock_step)
    for (CallBase* step : calls_of(Primitive::step, entry)) step->eraseFromParent();
  const bool is_warp = depends_on_warps(entry);
  const unsigned lanes = !is_warp && has_rows(entry) ? lanes_of_a_row : warp_size;
  const bool is_whole = shuffles_whole_warps(entry);
  Draft gang{make_gang_function(entry, {lanes, is_warp, is_whole})};
  if (const Obstacle obstacle = obstacle_to_gangs(*gang, meeting_)) return on_fibers(*obstacle);

  const Draft laid_out{copy_of(*gang)};
  const Frame frame = move_variables_to_frame(*laid_out, lanes);
  EliminateUnreachableBlocks(*laid_out);
  run_passes(*laid_out, "instsimplify,dce,loop-simplify,lcssa");
  const Shapes shapes{*laid_out, lanes};
  Obstacle obstacle = obstacle_to_vectors(*laid_out, shapes);
  // Lanes that share memory may count on being in step, though nothing in the code says so.
  if (!obstacle && !is_warp && !uses_shared_memory && !vectors_pay(shapes, settings_.simd))
    obstacle = "vectors would be slower";

  BlockFunction block;
  if (!obstacle) {
    block = finish(*widen(*laid_out, shapes, settings_.simd), {lanes, lanes, settings_.simd}, frame,
                   "runs as vectors of " + Twine{lanes} + " threads");
    block.gangs_are_warps = is_warp;
    block.needs_whole_warps = is_whole;
  } else if (is_warp) {
    return on_fibers(*obstacle);
  } else {
    const Frame own_frame = move_variables_to_frame(*gang, 1);
    block = finish(*gang.release(), {1, lanes, settings_.has_avx2 ? Simd::avx2 : Simd::portable}, own_frame,
                   "runs as a loop over its threads, since " + *obstacle);
  }
  block.function->setName(entry.getName() + ".block");
  return block;
}

}  // namespace isogrid::cc::compiler
