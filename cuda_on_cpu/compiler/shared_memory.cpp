#include "compiler/shared_memory.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/call_graph.hpp"
#include "compiler/names.hpp"
#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

constexpr StringLiteral static_section = "isogrid-shared", dynamic_section = "isogrid-dynamic";
constexpr StringLiteral slot_mark = "isogrid-slot";

/// That of `Registrar`.
constexpr int registration_priority = 102;

SmallVector<GlobalVariable*> declared_shared(Module& module) {
  SmallVector<GlobalVariable*> found;
  for (GlobalVariable& variable : module.globals())
    if (is_declared_shared(variable)) found.push_back(&variable);
  return found;
}

Functions users_of(GlobalVariable& variable) {
  convertUsersOfConstantsToInstructions(&variable);
  Functions users;
  for (User* user : variable.users())
    if (auto* const instruction = dyn_cast<Instruction>(user)) users.insert(instruction->getFunction());
  return users;
}

bool is_in(const Use& use, const Function& function) {
  const auto* const user = dyn_cast<Instruction>(use.getUser());
  return user != nullptr && user->getFunction() == &function;
}

/// clang constructs a variable of a namespace in a function of its own, and a local one unless its guard is
/// set.
void drop_constructor(GlobalVariable& variable) {
  for (Function* function : users_of(variable)) {
    if (!function->getName().starts_with("__cxx_global_var_init")) continue;
    const GlobalValue::LinkageTypes linkage = function->getLinkage();
    function->deleteBody();
    function->setLinkage(linkage);
    Builder{BasicBlock::Create(function->getContext(), "", function)}.CreateRetVoid();
  }
  GlobalVariable* const guard =
      variable.getParent()->getNamedGlobal(("_ZGV" + variable.getName().substr(2)).str());
  if (guard == nullptr) return;
  for (User* user : make_early_inc_range(guard->users()))
    if (auto* const test = dyn_cast<LoadInst>(user)) replace(test, ConstantInt::get(test->getType(), 1));
  // Under its own name, the device's side would borrow the host's guard, and then not find it here.
  guard->setLinkage(GlobalValue::PrivateLinkage);
  guard->setComdat(nullptr);
  guard->setName("isogrid.unused");
}

/// clang makes a constant of `float* tiles[] = {a, b}`. Each function that uses one gets a copy of its own,
/// in which the addresses can be replaced.
void localize_tables_of_addresses(Module& device) {
  const auto leads_to_shared = [](GlobalVariable& table) {
    SmallVector<const Constant*> pending{table.getInitializer()};
    while (!pending.empty()) {
      const Constant* const part = pending.pop_back_val();
      if (const auto* const global = dyn_cast<GlobalValue>(part)) {
        if (is_declared_shared(*global)) return true;
      } else {
        for (const Value* inner : part->operand_values())
          if (isa<Constant>(inner)) pending.push_back(cast<Constant>(inner));
      }
    }
    return false;
  };
  for (GlobalVariable& table : device.globals()) {
    if (!table.hasInitializer() || !leads_to_shared(table)) continue;
    for (Function* function : users_of(table)) {
      AllocaInst* const copy = add_variable(*function, table.getValueType());
      copy->setAlignment(device.getDataLayout().getPreferredAlign(&table));
      Builder{&function->getEntryBlock(), start_of(*function)}.CreateStore(table.getInitializer(), copy);
      table.replaceUsesWithIf(copy, [&](const Use& use) { return is_in(use, *function); });
    }
  }
}

GlobalVariable* make_slot(GlobalVariable& variable, bool is_reference) {
  auto* const pointer = PointerType::getUnqual(variable.getContext());
  // Under -rdc, a header may well define a shared variable in several files.
  const bool is_public = !variable.isDeclaration() && variable.hasExternalLinkage();
  auto* const slot = new GlobalVariable(
      *variable.getParent(), pointer, false, is_public ? GlobalValue::WeakODRLinkage : variable.getLinkage(),
      variable.isDeclaration() ? nullptr : ConstantPointerNull::get(pointer), variable.getName() + ".slot",
      nullptr, GlobalValue::GeneralDynamicTLSModel);
  slot->addAttribute(slot_mark);
  SmallVector<DIGlobalVariableExpression*> notes;
  variable.getDebugInfo(notes);
  for (DIGlobalVariableExpression* note : notes) {
    if (!is_reference)
      note->replaceOperandWith(1, DIExpression::get(variable.getContext(), {dwarf::DW_OP_deref}));
    slot->addDebugInfo(note);
  }
  return slot;
}

void read_from_slot(GlobalVariable& variable, GlobalVariable& slot, bool is_reference) {
  for (Function* function : users_of(variable)) {
    Builder builder{&function->getEntryBlock(), start_of(*function)};
    LoadInst* const address = builder.CreateLoad(builder.getPtrTy(), builder.CreateThreadLocalAddress(&slot));
    set_invariant(*address);
    for (Use& use : make_early_inc_range(variable.uses())) {
      if (!is_in(use, *function)) continue;
      if (is_reference && isa<LoadInst>(use.getUser()))
        replace(cast<Instruction>(use.getUser()), address);
      else
        use.set(address);
    }
  }
  // What is left are tables that no function uses any more.
  variable.replaceAllUsesWith(ConstantPointerNull::get(variable.getType()));
}

GlobalVariable* make_record(const GlobalVariable& variable, GlobalVariable& slot, bool is_dynamic) {
  Module& module = *slot.getParent();
  auto* const locate = Function::Create(FunctionType::get(slot.getType(), false),
                                        GlobalValue::InternalLinkage, "isogrid.locate", module);
  locate->addFnAttr(entry_mark);
  Builder builder{BasicBlock::Create(module.getContext(), "", locate)};
  builder.CreateRet(builder.CreateThreadLocalAddress(&slot));

  Constant* const name = is_dynamic ? Constant::getNullValue(builder.getPtrTy())
                                    : builder.CreateGlobalString(plain_name(variable.getName()));
  const std::uint64_t bytes = is_dynamic ? 0 : bytes_of(variable.getValueType(), module);
  Constant* const fields = ConstantStruct::getAnon(
      {locate, name, builder.getInt64(bytes), builder.getInt64(variable.getAlign().valueOrOne().value())});
  return new GlobalVariable(module, fields->getType(), true, GlobalValue::PrivateLinkage, fields,
                            "isogrid.shared");
}

}  // namespace

SharedRecords lower_shared_variables(Module& device) {
  localize_tables_of_addresses(device);
  SharedRecords records;
  for (GlobalVariable* variable : declared_shared(device)) {
    const bool is_dynamic = variable->getSection() == dynamic_section;
    drop_constructor(*variable);
    GlobalVariable* const slot = make_slot(*variable, is_dynamic);
    read_from_slot(*variable, *slot, is_dynamic);
    if (!variable->isDeclaration()) records[slot] = make_record(*variable, *slot, is_dynamic);
    variable->eraseFromParent();
  }
  return records;
}

void keep_shared_variables_unused(Module& host) {
  for (GlobalVariable* variable : declared_shared(host)) {
    drop_constructor(*variable);
    variable->setSection("");
    variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setLinkage(GlobalValue::PrivateLinkage);
    variable->setComdat(nullptr);
    variable->setName("isogrid.unused");
    variable->clearMetadata();
  }
}

void export_shared_variables(Module& device, ArrayRef<GlobalVariable*> records) {
  if (records.empty()) return;
  const auto for_each_record = [&](StringRef call) {
    auto* const function = Function::Create(FunctionType::get(Type::getVoidTy(device.getContext()), false),
                                            GlobalValue::InternalLinkage, call + ".all", device);
    Builder builder{BasicBlock::Create(device.getContext(), "", function)};
    for (GlobalVariable* record : records) call_library(builder, call, {record});
    builder.CreateRetVoid();
    return function;
  };
  appendToGlobalCtors(device, for_each_record("isogrid_add_shared"), registration_priority);
  appendToGlobalDtors(device, for_each_record("isogrid_remove_shared"), registration_priority);
}

bool is_declared_shared(const GlobalValue& global) {
  return global.getSection() == static_section || global.getSection() == dynamic_section;
}

bool is_slot(const Value* value) { return has_mark(dyn_cast<GlobalValue>(value), slot_mark); }

bool points_to_shared(const Value* pointer) {
  SmallVector<const Value*> origins;
  getUnderlyingObjects(pointer, origins, nullptr, 0);
  return all_of(origins, [](const Value* origin) {
    const auto* const load = dyn_cast<LoadInst>(origin);
    return load != nullptr && is_slot(getUnderlyingObject(load->getPointerOperand()));
  });
}

void wrap_shared_indexes(Function& function) {
  for (GetElementPtrInst* element : all_of_kind<GetElementPtrInst>(function)) {
    if (!points_to_shared(element)) continue;
    Builder builder{element};
    for (Use& index : element->indices())
      if (index->getType()->isIntegerTy(64))
        index.set(builder.CreateSExt(builder.CreateTrunc(index, builder.getInt32Ty()), index->getType()));
  }
}

}  // namespace isogrid::cc::compiler
