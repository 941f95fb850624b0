#include "compiler/exits.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/call_graph.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

bool exits(const Instruction& instruction) { return primitive_of(instruction) == Primitive::exit; }

Instruction* next_after(CallBase& call) {
  auto* const invoke = dyn_cast<InvokeInst>(&call);
  return invoke != nullptr ? &*SplitEdge(call.getParent(), invoke->getNormalDest())->getFirstInsertionPt()
                           : call.getNextNode();
}

/// Returns before `place` if the condition holds. Nothing uses the value.
void return_if(Value* condition, Instruction* place) {
  Instruction* const end = SplitBlockAndInsertIfThen(condition, place, true);
  Type* const type = place->getFunction()->getReturnType();
  Builder builder{end};
  type->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(Constant::getNullValue(type));
  end->eraseFromParent();
}

}  // namespace

void lower_exits(Module& device) {
  const Functions exiting = functions_reaching(device, exits);
  const AttributeMask promises = AttributeFuncs::getUBImplyingAttributes();
  for (Function* function : exiting) {
    const bool is_kernel = has_mark(function, entry_mark);
    function->removeRetAttrs(promises);
    for (CallBase* call : all_of_kind<CallBase>(*function)) {
      if (!exits(*call) && !may_call(*call, exiting)) continue;
      call->removeRetAttrs(promises);
      Instruction* const next = next_after(*call);
      Builder builder{next};
      Value* leaves = builder.getTrue();
      if (!exits(*call))
        leaves = builder.CreateIsNotNull(call_library(
            builder, "isogrid_is_exiting", {builder.getInt32(is_kernel ? 1 : 0)}, builder.getInt32Ty()));
      else if (is_kernel)
        call->eraseFromParent();
      return_if(leaves, next);
    }
  }
}

}  // namespace isogrid::cc::compiler
