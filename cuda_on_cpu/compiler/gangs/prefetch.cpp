#include "compiler/gangs/prefetch.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/gangs/accesses.hpp"

namespace isogrid::cc::compiler {
namespace {

constexpr std::int64_t turns_ahead = 6, bytes_ahead = 2048, cache_line_bytes = 64,
                       widest_prefetch_bytes = 512;

bool is_multiple_of_grid(const Value* step) {
  SetVector<const Value*> factors;
  factors.insert(step);
  for (std::size_t at = 0; at < factors.size(); ++at) {
    const auto* const load = dyn_cast<LoadInst>(factors[at]);
    if (load != nullptr && getUnderlyingObject(load->getPointerOperand())->getName() == "gridDim")
      return true;
    const auto* const operation = dyn_cast<User>(factors[at]);
    if (isa<BinaryOperator, CastInst>(factors[at]))
      factors.insert(operation->value_op_begin(), operation->value_op_end());
  }
  return false;
}

Value* step_since_last_turn(Lanes& lanes, Value* pointer) {
  AllocaInst* const last = lanes.new_variable(lanes.getInt64Ty());
  Builder{last->getNextNode()}.CreateStore(lanes.getInt64(0), last);
  Value* const address = lanes.CreatePtrToInt(pointer, lanes.getInt64Ty());
  Value* const step = lanes.CreateSub(address, lanes.CreateLoad(lanes.getInt64Ty(), last));
  lanes.CreateStore(address, last);
  return step;
}

}  // namespace

Prefetcher::Prefetcher(const Values& values) : values_(values) {
  for (const Loop* loop : values.shapes().regions().loops().getLoopsInPreorder()) {
    for (const PHINode& index : loop->getHeader()->phis())
      if (is_multiple_of_grid(index.getIncomingValueForBlock(loop->getLoopLatch())))
        grid_stride_loops_.insert(loop);
  }
}

void Prefetcher::add_for(Instruction& instruction) {
  Value* const pointer = getLoadStorePointerOperand(&instruction);
  if (pointer == nullptr) return;
  const Loop* const loop = values_.shapes().regions().loops()[instruction.getParent()];
  if (loop != nullptr && !grid_stride_loops_.contains(loop)) return;
  Lanes& lanes = values_.lanes();
  const std::int64_t bytes = values_.shapes().of(pointer).stride * lanes.count();
  // The first member of a struct stands for all.
  const auto* const member = dyn_cast<GetElementPtrInst>(pointer);
  if (bytes <= 0 || bytes > widest_prefetch_bytes || is_own_memory(instruction) ||
      (member != nullptr && member->hasAllConstantIndices()))
    return;

  Value* const first = values_.base(pointer);
  Value* const ahead = lanes.CreatePtrAdd(
      first, loop != nullptr
                 ? lanes.CreateMul(step_since_last_turn(lanes, first), lanes.getInt64(turns_ahead))
                 : lanes.getInt64(bytes_ahead));
  for (std::int64_t offset = 0; offset < bytes; offset += cache_line_bytes) {
    constexpr int reads = 0, keeps_near = 3, is_data = 1;
    lanes.CreateIntrinsic(lanes.getVoidTy(), Intrinsic::prefetch,
                          {lanes.CreatePtrAdd(ahead, lanes.getInt64(offset)), lanes.getInt32(reads),
                           lanes.getInt32(keeps_near), lanes.getInt32(is_data)});
  }
}

}  // namespace isogrid::cc::compiler
