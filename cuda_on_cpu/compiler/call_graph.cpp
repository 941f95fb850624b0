#include "compiler/call_graph.hpp"

#include "compiler/primitives.hpp"

namespace isogrid::cc::compiler {
namespace {

/// Goes through constants, which may nest.
class Search {
 public:
  SetVector<GlobalValue*> from(ArrayRef<GlobalValue*> roots) {
    for (GlobalValue* root : roots) add(root);
    while (!pending_.empty()) visit(*pending_.pop_back_val());
    return std::move(found_);
  }

 private:
  void add(Value* value) {
    auto* const constant = dyn_cast<Constant>(value);
    if (constant != nullptr && !isa<ConstantData>(constant) && seen_.insert(constant).second)
      pending_.push_back(constant);
  }

  void visit(Constant& constant) {
    if (auto* const global = dyn_cast<GlobalValue>(&constant)) found_.insert(global);
    for (Value* operand : constant.operands()) add(operand);
    auto* const function = dyn_cast<Function>(&constant);
    if (function == nullptr) return;
    for (Instruction& instruction : instructions(*function)) {
      for (Value* operand : instruction.operands()) add(operand);
      if (!is_indirect_call(instruction) || std::exchange(has_indirect_call_, true)) continue;
      for (Function& target : *function->getParent())
        if (may_be_called_indirectly(target)) add(&target);
    }
  }

  SmallPtrSet<Constant*, 32> seen_;
  SmallVector<Constant*> pending_;
  SetVector<GlobalValue*> found_;
  bool has_indirect_call_ = false;
};

}  // namespace

bool may_be_called_indirectly(const Function& function) {
  const bool is_hosts = has_mark(&function, entry_mark) || has_mark(&function, mark::common) ||
                        has_mark(&function, mark::registrar);
  return !is_hosts && function.hasAddressTaken(nullptr, false, true, true);
}

bool may_call(const Instruction& instruction, const Functions& functions) {
  if (!is_indirect_call(instruction)) return functions.contains(callee_of(instruction));
  return any_of(functions, [](const Function* function) { return may_be_called_indirectly(*function); });
}

Functions functions_reaching(Module& module, function_ref<bool(const Instruction&)> test) {
  Functions found, indirect_callers;
  DenseMap<Function*, SmallVector<Function*>> callers;
  for (Function& function : module) {
    for (const Instruction& instruction : instructions(function)) {
      if (test(instruction)) found.insert(&function);
      if (Function* const callee = callee_of(instruction)) callers[callee].push_back(&function);
      if (is_indirect_call(instruction)) indirect_callers.insert(&function);
    }
  }
  for (std::size_t at = 0; at < found.size(); ++at) {
    Function* const function = found[at];
    found.set_union(callers[function]);
    if (may_be_called_indirectly(*function)) found.set_union(indirect_callers);
  }
  return found;
}

SetVector<GlobalValue*> reachable_from(ArrayRef<GlobalValue*> roots) { return Search{}.from(roots); }

}  // namespace isogrid::cc::compiler
