#include "compiler/primitives.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>

namespace isogrid::cc::compiler {

Primitive primitive_of(const Instruction& instruction) {
  const Function* const callee = callee_of(instruction);
  if (callee == nullptr || !callee->isDeclaration()) return Primitive::none;
  return StringSwitch<Primitive>(callee->getName())
      .Case("_ZN7isogrid6detail6engine7barrierENS0_4SiteE", Primitive::barrier)
      .Case("isogrid_voting_barrier", Primitive::voting_barrier)
      .Case("isogrid_shuffle", Primitive::shuffle)
      .Case("isogrid_sync_lanes", Primitive::sync_lanes)
      .Case("isogrid_ballot", Primitive::ballot)
      .Case("isogrid_match", Primitive::match)
      .Case("isogrid_fold_lanes", Primitive::fold_lanes)
      .Case("isogrid_active_mask", Primitive::active_mask)
      .Case("isogrid_step", Primitive::step)
      .Case("isogrid_printf", Primitive::print)
      .Case("isogrid_meet_warps", Primitive::meet_warps)
      .Case("isogrid_named_barrier", Primitive::sleep)
      .Case("isogrid_await_phase", Primitive::sleep)
      .Case("isogrid_wait_for_cluster", Primitive::sleep)
      .Case("isogrid_exit", Primitive::exit)
      .Case("isogrid_grid_barrier", Primitive::grid_barrier)
      .Case("isogrid_thread_rank", Primitive::thread_rank)
      .Case("isogrid_on_device", Primitive::on_device)
      .Case("isogrid_poll", Primitive::poll)
      .Case("isogrid_clock", Primitive::clock)
      .Case("isogrid_clock64", Primitive::clock)
      .Case("isogrid_refuse_ptx", Primitive::refused_ptx)
      .Case("isogrid_compile_kernel", Primitive::compile_kernel)
      .Case("isogrid_sample_at", Primitive::sample_at)
      .Case("isogrid_sample_index", Primitive::sample_index)
      .Default(Primitive::none);
}

SmallVector<CallBase*> calls_of(Primitive primitive, Function& function) {
  SmallVector<CallBase*> calls = all_of_kind<CallBase>(function);
  erase_if(calls, [&](const CallBase* call) { return primitive_of(*call) != primitive; });
  return calls;
}

SmallVector<CallBase*> calls_of(Primitive primitive, Module& module) {
  SmallVector<CallBase*> calls;
  for (Function& function : module) calls.append(calls_of(primitive, function));
  return calls;
}

void read_marks(Module& module) {
  GlobalVariable* const annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return;
  for (const Use& entry : annotations->getInitializer()->operands()) {
    const auto* const fields = cast<ConstantStruct>(entry.get());
    if (auto* const global = dyn_cast<GlobalValue>(fields->getOperand(0)->stripPointerCasts()))
      add_mark(*global, text_of(fields->getOperand(1)));
  }
  annotations->eraseFromParent();
  for (const GlobalValue& global : module.global_values()) global.removeDeadConstantUsers();
}

bool has_mark(const GlobalValue* global, StringRef mark) {
  if (const auto* const function = dyn_cast_or_null<Function>(global)) return function->hasFnAttribute(mark);
  const auto* const variable = dyn_cast_or_null<GlobalVariable>(global);
  return variable != nullptr && variable->hasAttribute(mark);
}

void add_mark(GlobalValue& global, StringRef mark) {
  if (auto* const function = dyn_cast<Function>(&global)) function->addFnAttr(mark);
  if (auto* const variable = dyn_cast<GlobalVariable>(&global)) variable->addAttribute(mark);
}

StringRef text_of(const Value* constant) {
  StringRef text;
  getConstantStringInfo(constant, text);
  return text;
}

}  // namespace isogrid::cc::compiler
