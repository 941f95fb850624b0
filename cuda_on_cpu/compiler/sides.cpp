#include "compiler/sides.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/call_graph.hpp"
#include "compiler/names.hpp"
#include "compiler/optimize.hpp"
#include "compiler/primitives.hpp"
#include "compiler/shared_memory.hpp"
#include "refusal.hpp"

namespace isogrid::cc::compiler {
namespace {

void filter_constructors(Module& module, function_ref<bool(const Function*)> keeps) {
  GlobalVariable* const list = module.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return;
  const auto entries = map_to_vector(list->getInitializer()->operands(),
                                     [](const Use& entry) { return cast<ConstantStruct>(entry.get()); });
  list->eraseFromParent();
  for (const ConstantStruct* entry : entries) {
    auto* const function = dyn_cast<Function>(entry->getOperand(1));
    const auto priority = static_cast<int>(cast<ConstantInt>(entry->getOperand(0))->getSExtValue());
    if (keeps(function)) appendToGlobalCtors(module, function, priority, entry->getOperand(2));
  }
}

bool is_registrar(const Function* function) { return has_mark(function, mark::registrar); }

void make_declaration(GlobalObject& object) {
  if (auto* const function = dyn_cast<Function>(&object)) function->deleteBody();
  if (auto* const variable = dyn_cast<GlobalVariable>(&object)) variable->setInitializer(nullptr);
  object.clearMetadata();
  object.setComdat(nullptr);
  object.setLinkage(GlobalValue::ExternalLinkage);
}

class Separation {
 public:
  Separation(Module& host, Module& device, const Settings& settings)
      : host_(host), device_(device), settings_(settings) {}

  std::vector<Borrowed> run() {
    for (GlobalObject& object : device_.global_objects()) object.setComdat(nullptr);
    lend_common_symbols();
    prune_host();
    borrow_hosts_variables();
    prune_device();
    return std::move(borrowed_);
  }

 private:
  /// The borrower's uses will go to the owner's definition.
  void lend(GlobalObject& owner, GlobalObject& borrower) {
    const std::string stand_in = "isogrid.common." + std::to_string(borrowed_.size());
    borrowed_.push_back({stand_in, owner.getName().str(), owner.getLinkage()});
    make_declaration(borrower);
    owner.setLinkage(GlobalValue::ExternalLinkage);
    owner.setName(stand_in);
    borrower.setName(stand_in);
  }

  void lend_common_symbols() {
    const auto common_symbols = [](Module& module) {
      Symbols symbols;
      for (const GlobalObject& object : module.global_objects())
        if (has_mark(&object, mark::common) && !object.isDeclaration())
          symbols.push_back(object.getName().str());
      return symbols;
    };
    for (const auto& [on_host, on_device] : match_names(common_symbols(host_), common_symbols(device_)))
      lend(*cast<GlobalObject>(device_.getNamedValue(on_device)),
           *cast<GlobalObject>(host_.getNamedValue(on_host)));
  }

  void prune_host() {
    filter_constructors(host_, [](const Function* function) { return !is_registrar(function); });
    removeFromUsedLists(host_, [](Constant* used) { return is_registrar(dyn_cast<Function>(used)); });
    prune(host_);
  }

  void borrow_hosts_variables() {
    for (GlobalVariable& own : device_.globals()) {
      if (own.isConstant() || own.isDeclaration() || own.hasAppendingLinkage() || is_declared_shared(own))
        continue;
      GlobalVariable* const hosts = host_.getNamedGlobal(own.getName());
      if (hosts == nullptr || hosts->isDeclaration() ||
          bytes_of(hosts->getValueType(), host_) != bytes_of(own.getValueType(), device_))
        continue;
      hosts->hasLocalLinkage() ? lend(*hosts, own) : make_declaration(own);
    }
  }

  static bool stays_visible(const GlobalValue& global) {
    const auto* const variable = dyn_cast<GlobalVariable>(&global);
    const bool may_change = variable != nullptr && !variable->isConstant();
    return has_mark(&global, mark::common) || global.hasAppendingLinkage() ||
           (may_change && (global.isWeakForLinker() || is_declared_shared(global))) ||
           (variable != nullptr && global.hasAvailableExternallyLinkage());
  }

  bool is_exchanged(const GlobalValue& global) const {
    return settings_.relocatable && !global.hasLocalLinkage() && !global.isDiscardableIfUnused() &&
           !has_mark(&global, mark::common) &&
           may_be_device_code(global.getName().str(), settings_.device_functions);
  }

  void prune_device() {
    filter_constructors(device_, is_registrar);
    for (const char* name : {"llvm.used", "llvm.compiler.used", "llvm.global_dtors"})
      if (GlobalVariable* const list = device_.getNamedGlobal(name)) list->eraseFromParent();
    device_.setModuleInlineAsm("");

    SmallVector<GlobalValue*> registrars, imported;
    for (GlobalValue& global : device_.global_values()) {
      if (has_mark(&global, mark::registrar)) registrars.push_back(&global);
      if (is_exchanged(global)) {
        global.setName(global.getName() + ".device");
        if (global.isDeclaration()) imported.push_back(&global);
      } else if (!global.isDeclaration() && !stays_visible(global)) {
        global.setLinkage(GlobalValue::InternalLinkage);
      }
    }
    const SetVector<GlobalValue*> needed = reachable_from(registrars);
    for (GlobalValue* global : imported) {
      add_mark(*global, mark::elsewhere);
      // A function of the host that only shares its name with one of the device may be what wants it.
      if (!needed.contains(global)) global->setLinkage(GlobalValue::ExternalWeakLinkage);
    }
    prune(device_);
  }

  Module& host_;
  Module& device_;
  const Settings& settings_;
  std::vector<Borrowed> borrowed_;
};

/// Else a debugger might take one side's note of a variable that is gone for the other side's variable.
void forget_removed_variables(Module& module) {
  SmallPtrSet<const Metadata*, 32> present;
  for (const GlobalVariable& variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression*> notes;
    variable.getDebugInfo(notes);
    present.insert(notes.begin(), notes.end());
  }
  for (DICompileUnit* unit : module.debug_compile_units()) {
    SmallVector<Metadata*> kept;
    for (DIGlobalVariableExpression* note : unit->getGlobalVariables())
      if (present.contains(note) || note->getExpression()->isConstant()) kept.push_back(note);
    unit->replaceGlobalVariables(MDTuple::get(module.getContext(), kept));
  }
}

}  // namespace

std::vector<Borrowed> separate(Module& host, Module& device, const Settings& settings) {
  return Separation{host, device, settings}.run();
}

void join(Module& host, std::unique_ptr<Module> device, const std::vector<Borrowed>& borrowed) {
  forget_removed_variables(host);
  forget_removed_variables(*device);
  // The linker would keep the host's group of that name, though nothing is left in it.
  for (auto entry = host.getComdatSymbolTable().begin(); entry != host.getComdatSymbolTable().end();) {
    const auto group = entry++;
    if (group->second.getUsers().empty()) host.getComdatSymbolTable().erase(group);
  }
  if (Linker::linkModules(host, std::move(device)))
    throw usage_error("the two sides of this file do not fit together");
  for (const auto& [stand_in, name, linkage] : borrowed) {
    GlobalValue* const global = host.getNamedValue(stand_in);
    if (global == nullptr) continue;
    global->setName(name);
    global->setLinkage(linkage);
  }
}

void bind_to_llvms_openmp(Module& host) {
  if (host.getModuleFlag("openmp") == nullptr) return;
  // This does nothing on a CPU, and libraries older than LLVM 19's lack it.
  if (Function* const end_of_loop = host.getFunction("__kmpc_dispatch_deinit"))
    for (User* call : make_early_inc_range(end_of_loop->users())) cast<Instruction>(call)->eraseFromParent();
  for (const Function& function : host) {
    const StringRef name = function.getName();
    if (function.isDeclaration() && name.starts_with("omp_"))
      host.appendModuleInlineAsm((".symver " + name + ", " + name + "@VERSION").str());
  }
}

}  // namespace isogrid::cc::compiler
