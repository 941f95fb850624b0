#include "compiler/gangs/private_memory.hpp"

#include <llvm/Analysis/Utils/Local.h>

namespace isogrid::cc::compiler {
namespace {

constexpr std::uint64_t cache_line_bytes = 64;

struct Uses {
  SmallVector<Use*> accesses;  ///< As the addresses of loads and stores.
  SetVector<MemIntrinsic*> copies;
  std::uint64_t element_bytes = 0;  ///< 0 unless the variable can be interleaved.
};

Uses uses_of(AllocaInst& variable) {
  Uses uses;
  Align alignment = variable.getAlign();
  std::uint64_t lengths = 0;
  for (Use* use : uses_through_offsets(variable)) {
    auto* const user = cast<Instruction>(use->getUser());
    auto* const copy = dyn_cast<MemIntrinsic>(user);
    if (isa<LoadInst>(user) || (isa<StoreInst>(user) && use->getOperandNo() == 1)) {
      const std::uint64_t bytes = bytes_of(getLoadStoreType(user), *user->getModule());
      if (!uses.accesses.empty() && bytes != uses.element_bytes) return {};
      uses.element_bytes = bytes;
      uses.accesses.push_back(use);
      alignment = std::min(alignment, getLoadStoreAlignment(user));
    } else if (isa<MemCpyInst, MemSetInst>(user) && isa<ConstantInt>(copy->getLength())) {
      uses.copies.insert(copy);
      lengths |= cast<ConstantInt>(copy->getLength())->getZExtValue();
      alignment = std::min(alignment, copy->getParamAlign(use->getOperandNo()).valueOrOne());
    } else {
      return {};
    }
  }
  const std::uint64_t bytes = uses.element_bytes;
  return isPowerOf2_64(bytes) && bytes <= 8 && alignment >= bytes && lengths % bytes == 0 ? uses : Uses{};
}

/// Makes a copy or a fill a loop over elements.
void expand(MemIntrinsic& memory, std::uint64_t element_bytes) {
  const std::uint64_t count = cast<ConstantInt>(memory.getLength())->getZExtValue() / element_bytes;
  BasicBlock* const before = memory.getParent();
  BasicBlock* const after = before->splitBasicBlock(&memory);
  BasicBlock* const body = BasicBlock::Create(memory.getContext(), "", before->getParent(), after);
  before->getTerminator()->setSuccessor(0, count > 0 ? body : after);

  Builder builder{body};
  IntegerType* const element = builder.getIntNTy(8 * element_bytes);
  PHINode* const index = builder.CreatePHI(builder.getInt64Ty(), 2);
  const auto alignment = [&](unsigned side) {
    return commonAlignment(memory.getParamAlign(side).valueOrOne(), element_bytes);
  };
  Value* const value =
      isa<MemSetInst>(memory)
          ? builder.CreateMul(builder.CreateZExt(memory.getArgOperand(1), element),
                              builder.getInt(APInt::getSplat(element->getBitWidth(), APInt{8, 1})))
          : builder.CreateAlignedLoad(element, builder.CreateGEP(element, memory.getArgOperand(1), index),
                                      alignment(1));
  builder.CreateAlignedStore(value, builder.CreateGEP(element, memory.getRawDest(), index), alignment(0));
  Value* const next = builder.CreateAdd(index, builder.getInt64(1));
  builder.CreateCondBr(builder.CreateICmpULT(next, builder.getInt64(count)), body, after);
  if (count > 0) index->addIncoming(builder.getInt64(0), before);
  index->addIncoming(next, body);
  memory.eraseFromParent();
}

/// `first` is the lane's first element.
void interleave(const Uses& uses, Value* first, unsigned lanes) {
  for (Use* address : uses.accesses) {
    auto* const access = cast<Instruction>(address->getUser());
    Builder builder{access};
    Value* offset = builder.getInt64(0);
    for (Value* step = address->get(); isa<GetElementPtrInst>(step); step = cast<User>(step)->getOperand(0))
      offset = builder.CreateAdd(
          emitGEPOffset(&builder, access->getModule()->getDataLayout(), cast<User>(step), true), offset);
    address->set(builder.CreatePtrAdd(first, builder.CreateMul(offset, builder.getInt64(lanes))));
    if (auto* const load = dyn_cast<LoadInst>(access)) load->setAlignment(Align{uses.element_bytes});
    if (auto* const store = dyn_cast<StoreInst>(access)) store->setAlignment(Align{uses.element_bytes});
  }
}

}  // namespace

Frame move_variables_to_frame(Function& gang, unsigned lanes) {
  const SmallVector<AllocaInst*> variables = all_of_kind<AllocaInst>(gang);
  const auto interleavable_uses = [&](AllocaInst& variable) {
    return lanes > 1 ? uses_of(variable) : Uses{};
  };
  for (AllocaInst* variable : variables) {
    const Uses uses = interleavable_uses(*variable);
    for (MemIntrinsic* copy : uses.copies) expand(*copy, uses.element_bytes);
  }

  Frame frame;
  for (AllocaInst* variable : variables) {
    const Uses uses = interleavable_uses(*variable);
    const std::uint64_t bytes =
        alignTo(variable->getAllocationSize(gang.getParent()->getDataLayout()).value_or(TypeSize::getZero()),
                variable->getAlign());
    const std::uint64_t offset =
        frame.add(bytes * lanes, std::max(variable->getAlign(), Align{lanes > 1 ? cache_line_bytes : 1}));
    Builder builder{variable};
    Value* const lane = builder.CreateZExt(builder.CreateAnd(parameter(gang, Parameter::lane), lanes - 1),
                                           builder.getInt64Ty());
    Value* const stride = builder.getInt64(uses.element_bytes > 0 ? uses.element_bytes : bytes);
    Value* const first =
        builder.CreatePtrAdd(parameter(gang, Parameter::frame),
                             builder.CreateAdd(builder.CreateMul(lane, stride), builder.getInt64(offset)));
    interleave(uses, first, lanes);
    replace(variable, first);
  }
  return frame;
}

}  // namespace isogrid::cc::compiler
