#include "compiler/gangs/prepare.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/optimize.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

using namespace PatternMatch;

constexpr unsigned most_threads = 1024;

/// Jump threading and unswitching are left out: they copy code, so that lanes which have parted would no
/// longer meet in it.
constexpr StringLiteral scalar_passes =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(licm,loop-rotate,licm),instcombine<no-verify-fixpoint>,"
    "loop-unroll<O2;no-partial;no-peeling;no-runtime;no-upperbound>,sroa,gvn,"
    "instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),adce,"
    "scalarize-all,early-cse,lower-switch,fix-irreducible";

/// The pointer without its constant offset.
Value* base_of(Value* pointer, const Function& function, std::int64_t* offset = nullptr) {
  APInt bytes{64, 0};
  Value* const base =
      pointer->stripAndAccumulateConstantOffsets(function.getParent()->getDataLayout(), bytes, true);
  if (offset != nullptr) *offset = bytes.getSExtValue();
  return base;
}

bool is_address_of(Value* value, StringRef variable) {
  Value* global = nullptr;
  return match(value, m_Intrinsic<Intrinsic::threadlocal_address>(m_Value(global))) &&
         global->getName() == variable;
}

void copy_body(Function& from, Function& to) {
  ValueToValueMapTy copies;
  for (Argument& argument : from.args()) copies[&argument] = to.getArg(argument.getArgNo());
  SmallVector<ReturnInst*> returns;
  CloneFunctionInto(&to, &from, copies, CloneFunctionChangeType::LocalChangesOnly, returns);
  to.setAttributes({});
  stripDebugInfo(to);
}

class Indexes {
 public:
  Indexes(Function& gang, GangShape shape) : gang_(gang), builder_(&gang.getEntryBlock(), start_of(gang)) {
    const SmallVector<CallInst*> calls = all_of_kind<CallInst>(gang);
    Value* const lane = bits(Parameter::lane, shape.lanes - 1);
    const auto of_lane = [&](Value* first) { return builder_.CreateAdd(first, lane, "", true, true); };
    Value* const rank = of_lane(bits(Parameter::rank, most_threads - (shape.is_warp ? warp_size : 1)));
    const std::array<std::pair<StringRef, Value*>, 4> variables{
        {{"threadIdx", hold({of_lane(bits(Parameter::x, most_threads - shape.lanes)),
                             bits(Parameter::y, most_threads - 1), bits(Parameter::z, most_threads - 1)})},
         {"blockIdx", copy("blockIdx", 0, INT32_MAX)},
         {"blockDim", copy("blockDim", 1, most_threads, shape.is_whole ? warp_size : 1)},
         {"gridDim", copy("gridDim", 1, INT32_MAX)}}};
    for (CallInst* call : calls) {
      const auto* const named =
          find_if(variables, [&](const auto& one) { return is_address_of(call, one.first); });
      if (named != variables.end())
        replace(call, named->second);
      else if (primitive_of(*call) == Primitive::thread_rank)
        replace(call, rank);
    }
  }

 private:
  /// The mask changes nothing, but tells LLVM which bits may be set.
  Value* bits(Parameter which, unsigned mask) { return builder_.CreateAnd(parameter(gang_, which), mask); }

  /// Puts them into a variable, since the code may take their address.
  Value* hold(const std::array<Value*, 3>& axes) {
    Value* const variable = add_variable(gang_, ArrayType::get(builder_.getInt32Ty(), 3));
    for (const auto [axis, value] : enumerate(axes))
      builder_.CreateStore(value, builder_.CreateConstGEP1_32(builder_.getInt32Ty(), variable, axis));
    return variable;
  }

  Value* copy(StringRef name, unsigned lowest, unsigned highest, unsigned x_is_multiple_of = 1) {
    std::array<Value*, 3> axes{};
    for (unsigned axis = 0; axis < axes.size(); ++axis) {
      LoadInst* const load = builder_.CreateLoad(builder_.getInt32Ty(), built_in(builder_, name, axis));
      load->setMetadata(LLVMContext::MD_range,
                        MDBuilder{gang_.getContext()}.createRange(APInt{32, lowest}, APInt{32, highest + 1}));
      set_invariant(*load);
      axes[axis] = load;
    }
    axes[0] = builder_.CreateAnd(axes[0], ~(x_is_multiple_of - 1));
    return hold(axes);
  }

  Function& gang_;
  Builder builder_;
};

/// Whether the pointer is to a fixed place in the list of arguments, or in one of them.
bool is_in_arguments(Value* pointer, Function& gang) {
  Value* base = base_of(pointer, gang);
  if (auto* const load = dyn_cast<LoadInst>(base)) base = base_of(load->getPointerOperand(), gang);
  return base == parameter(gang, Parameter::arguments);
}

/// The only instruction that writes the variable, if that copies all of it; else null.
MemCpyInst* only_copy_into(AllocaInst& variable) {
  MemCpyInst* found = nullptr;
  for (const Use* use : uses_through_offsets(variable)) {
    auto* const copy = dyn_cast<MemCpyInst>(use->getUser());
    if (copy != nullptr && use->getOperandNo() == 0 && use->get() == &variable && found == nullptr)
      found = copy;
    else if (!isa<LoadInst>(use->getUser()) && (copy == nullptr || use->getOperandNo() == 0))
      return nullptr;
  }
  const auto size = variable.getAllocationSize(variable.getModule()->getDataLayout());
  return found != nullptr && size && match(found->getLength(), m_SpecificInt(*size)) ? found : nullptr;
}

/// Each thread has its own copy of an argument. One that is never changed is read where the launch keeps it.
void share_arguments(Function& gang) {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (AllocaInst* variable : all_of_kind<AllocaInst>(gang)) {
      MemCpyInst* const copy = only_copy_into(*variable);
      if (copy == nullptr || copy->getParent() != &gang.getEntryBlock() ||
          !is_in_arguments(copy->getSource(), gang))
        continue;
      const auto comes_first = [&](User* user) {
        const auto* const instruction = cast<Instruction>(user);
        return instruction->getParent() == copy->getParent() && instruction->comesBefore(copy);
      };
      if (any_of(variable->users(), comes_first)) continue;
      Value* const argument = copy->getRawSource();
      copy->eraseFromParent();
      replace(variable, argument);
      has_changed = true;
    }
  }
  for (LoadInst* load : all_of_kind<LoadInst>(gang))
    if (is_in_arguments(load->getPointerOperand(), gang)) set_invariant(*load);
}

/// Frames last as long as their gangs, and the other hints hold for one thread only.
void drop_hints(Function& gang) {
  for (IntrinsicInst* call : all_of_kind<IntrinsicInst>(gang))
    if (call->isAssumeLikeIntrinsic() && call->use_empty()) call->eraseFromParent();
}

/// No thread of a gang spins, so its atomics and fences need not count how often they are called.
void call_atomics_without_spins(Function& gang) {
  for (CallInst* call : all_of_kind<CallInst>(gang)) {
    Function* const callee = callee_of(*call);
    if (!has_mark(callee, mark::atomic) && !has_mark(callee, mark::pause)) continue;
    const std::string name = (callee->getName() + ".gang").str();
    Function* copy = gang.getParent()->getFunction(name);
    if (copy == nullptr) {
      ValueToValueMapTy copies;
      copy = CloneFunction(callee, copies);
      copy->setName(name);
      copy->addFnAttr(Attribute::InlineHint);
      for (CallInst* inner : all_of_kind<CallInst>(*copy))
        if (has_mark(callee_of(*inner), mark::spin)) inner->eraseFromParent();
    }
    call->setCalledFunction(copy);
  }
}

/// Made of the built-in indexes by sums and products, so that it is negative only if it has overflowed.
bool is_thread_number(const Value* value, const DataLayout& layout) {
  SetVector<const Value*> terms;
  terms.insert(value);
  for (std::size_t at = 0; at < terms.size(); ++at) {
    const Value* const term = terms[at];
    const auto* const load = dyn_cast<LoadInst>(term);
    const bool is_index = load != nullptr ? load->hasMetadata(LLVMContext::MD_invariant_load)
                                          : isa<Constant, BinaryOperator>(term);
    if (is_index && computeKnownBits(term, layout).isNonNegative()) continue;
    if (!match(term, m_CombineOr(m_AddLike(m_Value(), m_Value()), m_Mul(m_Value(), m_Value())))) return false;
    terms.insert(cast<User>(term)->value_op_begin(), cast<User>(term)->value_op_end());
  }
  return true;
}

/// Programs find their warp and lane by dividing a thread's number, which they often keep in an `int`.
void divide_thread_numbers_by_bits(Function& gang) {
  for (BinaryOperator* division : all_of_kind<BinaryOperator>(gang)) {
    const bool is_remainder = division->getOpcode() == Instruction::SRem;
    Value* const number = division->getOperand(0);
    if ((!is_remainder && division->getOpcode() != Instruction::SDiv) ||
        !match(division->getOperand(1), m_SpecificInt(warp_size)) ||
        !is_thread_number(number, gang.getParent()->getDataLayout()))
      continue;
    Builder builder{division};
    replace(division, is_remainder ? builder.CreateAnd(number, warp_size - 1)
                                   : builder.CreateLShr(number, Log2_32(warp_size)));
  }
}

/// LLVM makes `thread / 32 * 16` a shift by one and a mask, which hide that a warp's lanes agree on it.
void restore_warp_numbers(Function& gang) {
  const unsigned lane_bits = Log2_32(warp_size);
  for (BinaryOperator* operation : all_of_kind<BinaryOperator>(gang)) {
    Value* thread = nullptr;
    const APInt *shift = nullptr, *mask = nullptr;
    if (!match(operation, m_And(m_LShr(m_Value(thread), m_APInt(shift)), m_APInt(mask))) ||
        !operation->getType()->isIntegerTy(32) || shift->uge(lane_bits) ||
        mask->countr_zero() + shift->getZExtValue() < lane_bits)
      continue;
    Builder builder{operation};
    operation->setOperand(
        0, builder.CreateShl(builder.CreateLShr(thread, lane_bits), lane_bits - shift->getZExtValue()));
  }
}

/// LLVM widens 32 bits of a long index by a pair of shifts or by a mask, which hide how lanes relate.
void restore_extensions(Function& gang) {
  for (BinaryOperator* operation : all_of_kind<BinaryOperator>(gang)) {
    if (!operation->getType()->isIntegerTy(64)) continue;
    Builder builder{operation};
    Value* index = nullptr;
    const APInt* back = nullptr;
    const auto low_half = [&] { return builder.CreateTrunc(index, builder.getInt32Ty()); };
    if (match(operation, m_AShr(m_Shl(m_Value(index), m_SpecificInt(32)), m_APInt(back))) && back->ule(32))
      replace(operation, builder.CreateShl(builder.CreateSExt(low_half(), operation->getType()),
                                           32 - back->getZExtValue()));
    else if (match(operation, m_And(m_Value(index), m_SpecificInt(UINT32_MAX))))
      replace(operation, builder.CreateZExt(low_half(), operation->getType()));
  }
}

}  // namespace

bool has_rows(Function& entry) {
  return any_of(all_of_kind<LoadInst>(entry), [&](LoadInst* load) {
    std::int64_t offset = 0;
    const bool is_index = is_address_of(base_of(load->getPointerOperand(), entry, &offset), "threadIdx");
    // A barrier only reads the index to put it back.
    const auto puts_back = [&](User* user) {
      auto* const store = dyn_cast<StoreInst>(user);
      return store != nullptr && is_address_of(base_of(store->getPointerOperand(), entry), "threadIdx");
    };
    return is_index && offset > 0 && !all_of(load->users(), puts_back);
  });
}

Function* make_gang_function(Function& entry, GangShape shape) {
  Function* const gang = declare_gang_function(*entry.getParent());
  copy_body(entry, *gang);
  gang->setConvergent();
  drop_hints(*gang);
  const Indexes indexes{*gang, shape};
  share_arguments(*gang);
  call_atomics_without_spins(*gang);
  run_passes(*gang, scalar_passes);
  drop_hints(*gang);
  divide_thread_numbers_by_bits(*gang);
  restore_warp_numbers(*gang);
  restore_extensions(*gang);
  return gang;
}

Function* copy_of(Function& gang) {
  Function* const copy = declare_gang_function(*gang.getParent());
  copy_body(gang, *copy);
  return copy;
}

}  // namespace isogrid::cc::compiler
