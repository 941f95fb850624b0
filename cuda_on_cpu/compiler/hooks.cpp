#include "compiler/hooks.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/EscapeEnumerator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "check/gaps.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

/// The variable that the pointer is, if its address is never taken; else null.
const AllocaInst* register_at(const Value* pointer) {
  const auto* const variable = dyn_cast<AllocaInst>(pointer);
  return variable != nullptr && isAllocaPromotable(variable) ? variable : nullptr;
}

/// A slot, or an index such as `threadIdx`.
bool is_built_in(const Value* pointer) {
  const auto* const variable = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer, 0));
  return variable != nullptr && variable->isThreadLocal();
}

/// A read at a fixed place in a constant can be neither a race nor out of bounds, nor can one of the
/// thread's own variables.
bool is_harmless_to_read(const Value* pointer) {
  const auto* const constant = dyn_cast<GlobalVariable>(pointer);
  return isa<AllocaInst>(getUnderlyingObject(pointer, 0)) || is_built_in(pointer) ||
         (constant != nullptr && constant->isConstant());
}

/// Whether another function, or a pointer, may write the variable.
bool escapes(AllocaInst& variable) {
  return any_of(uses_through_offsets(variable), [](const Use* use) {
    const User* const user = use->getUser();
    return isa<StoreInst>(user) ? use->getOperandNo() == 0
                                : !isa<LoadInst, IntrinsicInst, PtrToIntInst>(user);
  });
}

bool is_thrown_away(const LoadInst& load) {
  return all_of(load.users(), [](const User* user) {
    const auto* const store = dyn_cast<StoreInst>(user);
    const AllocaInst* const variable = store != nullptr ? register_at(store->getPointerOperand()) : nullptr;
    return variable != nullptr &&
           none_of(variable->users(), [](const User* use) { return isa<LoadInst>(use); });
  });
}

class Hooks {
 public:
  explicit Hooks(Function& function) : function_(function), builder_(function.getContext()) {}

  void add() {
    find_loaded_values();
    // Decided first, since a hook takes the address of what it is told about.
    SmallVector<Instruction*> told = all_of_kind(function_);
    erase_if(told, [&](const Instruction* instruction) { return !is_told(*instruction); });
    for (Instruction* instruction : told) tell(*instruction);

    const auto is_call = [](const Instruction& one) {
      return isa<CallBase>(one) && !isa<IntrinsicInst>(one);
    };
    if (none_of(instructions(function_), is_call)) return;
    move_to(&*start_of(function_));
    call_library(
        builder_, "__tsan_func_entry",
        {builder_.CreateIntrinsic(builder_.getPtrTy(), Intrinsic::returnaddress, {builder_.getInt32(0)})});
    EscapeEnumerator exits{function_, "", false};
    while (Builder* const exit = exits.Next()) call_library(*exit, "__tsan_func_exit", {});
  }

 private:
  /// Those that may come from memory that nothing has written. Only their comparisons matter.
  void find_loaded_values() {
    for (Argument& argument : function_.args()) loaded_.insert(&argument);
    for (std::size_t known = ~std::size_t{0}; std::exchange(known, loaded_.size()) != loaded_.size();)
      for (Instruction& instruction : instructions(function_)) follow_loaded_values(instruction);
  }

  void follow_loaded_values(Instruction& instruction) {
    const auto is_loaded = [&](const Value* value) { return loaded_.contains(value); };
    const auto fill = [&](const Value* pointer) { loaded_.insert(getUnderlyingObject(pointer, 0)); };
    if (const auto* const store = dyn_cast<StoreInst>(&instruction)) {
      if (is_loaded(store->getValueOperand())) fill(store->getPointerOperand());
    } else if (const auto* const load = dyn_cast<LoadInst>(&instruction)) {
      if (holds_loaded(load->getPointerOperand())) loaded_.insert(load);
    } else if (const auto* const copy = dyn_cast<MemTransferInst>(&instruction)) {
      if (holds_loaded(copy->getSource())) fill(copy->getDest());
    } else if (auto* const variable = dyn_cast<AllocaInst>(&instruction)) {
      if (!is_loaded(variable) && escapes(*variable)) fill(variable);
    } else if (instruction.mayReadFromMemory() || any_of(instruction.operand_values(), is_loaded)) {
      loaded_.insert(&instruction);
    }
  }

  bool holds_loaded(const Value* pointer) const {
    const Value* const variable = getUnderlyingObject(pointer, 0);
    return isa<AllocaInst>(variable) ? loaded_.contains(variable) : !is_built_in(pointer);
  }

  /// The checker follows unwritten values into local arrays and structs too.
  static bool is_told_of_write(const Value* pointer, bool is_loaded) {
    if (!isa<AllocaInst>(getUnderlyingObject(pointer, 0))) return !is_built_in(pointer);
    return is_loaded && register_at(pointer) == nullptr;
  }

  bool is_told(const Instruction& instruction) const {
    if (instruction.hasMetadata(LLVMContext::MD_nosanitize)) return false;
    if (const auto* const load = dyn_cast<LoadInst>(&instruction))
      return !is_harmless_to_read(load->getPointerOperand());
    if (const auto* const store = dyn_cast<StoreInst>(&instruction))
      return is_told_of_write(store->getPointerOperand(), loaded_.contains(store->getValueOperand()));
    if (const auto* const copy = dyn_cast<MemTransferInst>(&instruction))
      return !is_harmless_to_read(copy->getSource()) ||
             is_told_of_write(copy->getDest(), holds_loaded(copy->getSource()));
    return isa<MemSetInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ||
           (isa<CmpInst, SwitchInst>(instruction) && loaded_.contains(&instruction));
  }

  void move_to(Instruction* instruction) {
    builder_.SetInsertPoint(instruction);
    if (DISubprogram* const scope = function_.getSubprogram();
        scope != nullptr && !instruction->getDebugLoc())
      builder_.SetCurrentDebugLocation(DILocation::get(function_.getContext(), 0, 0, scope));
  }

  void tell(Instruction& instruction) {
    move_to(&instruction);
    if (auto* const memory = dyn_cast<MemIntrinsic>(&instruction)) {
      tell_of_copy(*memory);
    } else if (isa<CmpInst, SwitchInst>(instruction)) {
      tell_of_comparison(instruction);
    } else if (instruction.isAtomic()) {
      tell_of_atomic(instruction);
    } else {
      tell_of_access(instruction);
    }
  }

  Value* size_of(Type* type) { return builder_.getInt64(bytes_of(type, *function_.getParent())); }

  void tell_of_access(Instruction& access) {
    Value* const pointer = getLoadStorePointerOperand(&access);
    const std::uint64_t bytes = bytes_of(getLoadStoreType(&access), *function_.getParent());
    const auto* const load = dyn_cast<LoadInst>(&access);
    const StringRef verb = load != nullptr ? "read" : "write";
    if (load != nullptr && load->isSimple() && is_thrown_away(*load))
      call_library(builder_, "isogrid_check_unused_read", {pointer, builder_.getInt64(bytes)});
    else if (isPowerOf2_64(bytes) && bytes <= 16)
      call_library(builder_,
                   Twine{access.isVolatile() ? "__tsan_volatile_" : "__tsan_"} + verb + Twine{bytes},
                   {pointer});
    else
      call_library(builder_, "__tsan_" + verb + "_range", {pointer, builder_.getInt64(bytes)});
  }

  /// For the compiler's built-in atomics. CUDA's own tell the checker themselves.
  void tell_of_atomic(Instruction& access) {
    enum Kind { update, swap, exchange, read };
    Kind kind = isa<AtomicCmpXchgInst>(access) ? swap : update;
    if (isa<StoreInst>(access)) kind = exchange;
    if (isa<LoadInst>(access)) kind = read;
    Value* const pointer = access.getOperand(kind == exchange ? 1 : 0);
    Type* const type =
        kind == read ? access.getType() : access.getOperand(kind == exchange ? 0 : 1)->getType();
    constexpr int device_scope = 1;
    call_library(builder_, "isogrid_check_atomic",
                 {pointer, size_of(type), builder_.getInt32(kind), builder_.getInt32(device_scope)});
  }

  void tell_of_alignment(Value* pointer, MaybeAlign alignment) {
    if (alignment.valueOrOne() > 1 && !isa<AllocaInst, GlobalVariable>(pointer))
      call_library(builder_, "isogrid_check_alignment",
                   {pointer, builder_.getInt64(alignment.valueOrOne().value())});
  }

  void tell_of_copy(MemIntrinsic& memory) {
    Value* const bytes = builder_.CreateZExt(memory.getLength(), builder_.getInt64Ty());
    tell_of_alignment(memory.getDest(), memory.getDestAlign());
    if (auto* const copy = dyn_cast<MemTransferInst>(&memory)) {
      tell_of_alignment(copy->getSource(), copy->getSourceAlign());
      call_library(builder_, "__tsan_memmove", {copy->getDest(), copy->getSource(), bytes},
                   builder_.getPtrTy());
    } else {
      Value* const byte = builder_.CreateZExt(cast<MemSetInst>(memory).getValue(), builder_.getInt32Ty());
      call_library(builder_, "__tsan_memset", {memory.getDest(), byte, bytes}, builder_.getPtrTy());
    }
    memory.eraseFromParent();
  }

  void tell_of_comparison(Instruction& comparison) {
    const std::uint64_t bits = comparison.getOperand(0)->getType()->getPrimitiveSizeInBits();
    if (!isPowerOf2_64(bits) || bits < 8 || bits > 64 || comparison.getType()->isVectorTy()) return;
    const auto operand = [&](unsigned index) -> Value* {
      Value* const value = comparison.getOperand(index);
      Type* const type = builder_.getIntNTy(bits);
      if (!loaded_.contains(value)) return Constant::getNullValue(type);
      return builder_.CreateBitCast(value, type);
    };
    CallInst* const call =
        call_library(builder_, "__sanitizer_cov_trace_cmp" + Twine{bits / 8}, {operand(0), operand(1)});
    for (const unsigned index : {0U, 1U}) call->addParamAttr(index, Attribute::ZExt);
  }

  Function& function_;
  Builder builder_;
  SmallPtrSet<const Value*, 32> loaded_;  ///< Values, and the variables that hold them.
};

void space_out(GlobalVariable& variable) {
  Module& module = *variable.getParent();
  const Align alignment = module.getDataLayout().getPreferredAlign(&variable);
  const std::uint64_t bytes =
      alignTo(check::gap_of_variable(bytes_of(variable.getValueType(), module)), alignment);
  Builder builder{module.getContext()};
  Constant* const gap = Constant::getNullValue(ArrayType::get(builder.getInt8Ty(), bytes));
  Constant* const contents = ConstantStruct::getAnon({gap, variable.getInitializer(), gap}, true);
  auto* const spaced = new GlobalVariable(module, contents->getType(), variable.isConstant(),
                                          GlobalValue::PrivateLinkage, contents, "isogrid.spaced");
  spaced->setAlignment(alignment);
  spaced->setComdat(variable.getComdat());
  spaced->copyMetadata(&variable, bytes);
  GlobalAlias* const alias = GlobalAlias::create(
      variable.getValueType(), 0, variable.getLinkage(), "",
      cast<Constant>(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), spaced, bytes)), &module);
  alias->setVisibility(variable.getVisibility());
  alias->setDSOLocal(variable.isDSOLocal());
  alias->takeName(&variable);
  variable.replaceAllUsesWith(alias);
  variable.eraseFromParent();
}

}  // namespace

void add_hooks(Function& function, bool may_optimize) {
  const bool is_exempt = function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) ||
                         !function.hasFnAttribute(Attribute::SanitizeThread);
  function.removeFnAttr(Attribute::SanitizeThread);
  function.addFnAttr(Attribute::DisableSanitizerInstrumentation);
  function.addFnAttr(Attribute::NoSanitizeCoverage);
  function.removeFnAttr(Attribute::Memory);
  // Reports take the callers of a function from the addresses that it returns to.
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline);
  function.addFnAttr("disable-tail-calls", "true");
  // The checker tells barriers apart by those addresses too, so a call must stay one call.
  for (CallBase* call : all_of_kind<CallBase>(function))
    if (!isa<IntrinsicInst>(call)) call->setCannotDuplicate();
  if (!is_exempt) Hooks{function}.add();
  for (CallBase* call : all_of_kind<CallBase>(function)) call->setCannotMerge();
  if (may_optimize) function.removeFnAttr(Attribute::OptimizeNone);
}

void space_variables_out(Module& module) {
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) {
    // Literals and the compiler's own tables have no address that a program may count on.
    const bool is_programs = !variable->hasPrivateLinkage() && !variable->hasGlobalUnnamedAddr() &&
                             !variable->hasAppendingLinkage() && !variable->getName().starts_with("_ZT") &&
                             !variable->getName().starts_with("_ZGV");
    if (is_programs && !variable->isDeclarationForLinker() && !variable->isThreadLocal() &&
        !variable->hasSection() && !variable->hasCommonLinkage())
      space_out(*variable);
  }
}

}  // namespace isogrid::cc::compiler
