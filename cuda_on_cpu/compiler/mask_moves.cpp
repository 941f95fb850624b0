#include "compiler/mask_moves.hpp"

#include <llvm/IR/InlineAsm.h>

#include "compiler/target.hpp"

namespace isogrid::cc::compiler {

void spell_out_mask_moves(Function& function) {
  if (function.getFnAttribute("target-cpu").getValueAsString() != avx512_processor) return;
  for (BitCastInst* cast : all_of_kind<BitCastInst>(function)) {
    Type* const flags = cast->getDestTy();
    const bool fills_a_register = cast->getSrcTy()->isIntegerTy(16) || cast->getSrcTy()->isIntegerTy(32);
    if (!fills_a_register || !flags->isIntOrIntVectorTy(1)) continue;
    Builder builder{cast};
    auto* const type = FunctionType::get(flags, {builder.getInt32Ty()}, false);
    CallInst* const move = builder.CreateCall(InlineAsm::get(type, "kmovd $1, $0", "=k,r", false),
                                              builder.CreateZExt(cast->getOperand(0), builder.getInt32Ty()));
    move->setDoesNotAccessMemory();
    replace(cast, move);
  }
}

}  // namespace isogrid::cc::compiler
