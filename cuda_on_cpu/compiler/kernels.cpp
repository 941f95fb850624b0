#include "compiler/kernels.hpp"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compiler/call_graph.hpp"
#include "compiler/gangs/block_function.hpp"
#include "compiler/primitives.hpp"
#include "refusal.hpp"

namespace isogrid::cc::compiler {
namespace {

/// Those of `DeviceCode::Trait`.
enum Trait : std::uint64_t {
  may_wait = 1,
  reaches_other_files = 2,
  gangs_are_warps = 4,
  needs_whole_warps = 8,
  needs_avx512 = 16
};

StructType* record_type(LLVMContext& context) {
  Type *const pointer = PointerType::getUnqual(context), *const word = Type::getInt64Ty(context);
  return StructType::get(pointer, pointer, word, word, word, pointer, word);
}

std::string place_of(const CallBase& call, unsigned file_argument) {
  const auto* const line = cast<ConstantInt>(call.getArgOperand(file_argument + 1));
  return (text_of(call.getArgOperand(file_argument)) + ":" + Twine{line->getZExtValue()}).str();
}

GlobalVariable* make_list(Module& module, ArrayRef<GlobalVariable*> members) {
  auto* const type = ArrayType::get(PointerType::getUnqual(module.getContext()), members.size());
  return new GlobalVariable(module, type, true, GlobalValue::PrivateLinkage,
                            ConstantArray::get(type, SmallVector<Constant*>{members}), "isogrid.list");
}

bool leaves_the_file(const GlobalValue* reached) {
  if (has_mark(reached, mark::elsewhere) || (is_slot(reached) && reached->isDeclaration())) return true;
  const auto* const function = dyn_cast<Function>(reached);
  return function != nullptr && any_of(instructions(*function), is_indirect_call);
}

}  // namespace

Kernels::Kernels(Module& device, SharedRecords shared) : device_(device), shared_(std::move(shared)) {
  SmallVector<GlobalValue*> kept;
  for (CallBase* call : calls_of(Primitive::compile_kernel, device)) {
    auto* const entry = cast<Function>(call->getArgOperand(0));
    entry->addFnAttr(entry_mark);
    kept.push_back(entry);
    auto* const record = new GlobalVariable(device, record_type(device.getContext()), true,
                                            GlobalValue::ExternalLinkage, nullptr, "isogrid.code");
    kernels_.push_back(
        {entry, record, place_of(*call, 2) + ": kernel " + text_of(call->getArgOperand(1)).str()});
    replace(call, record);
  }
  for (const GlobalVariable& slot : device.globals())
    if (shared_.contains(&slot)) kept.push_back(shared_.at(&slot));
  appendToCompilerUsed(device, kept);
}

SmallVector<Function*> Kernels::entries() const {
  return to_vector(map_range(kernels_, [](const Kernel& kernel) { return kernel.entry; }));
}

/// What other files may call or name.
SmallVector<GlobalValue*> Kernels::exported() const {
  SmallVector<GlobalValue*> roots;
  for (GlobalValue& global : device_.global_values()) {
    const auto* const function = dyn_cast<Function>(&global);
    const bool is_public =
        global.getName().ends_with(".device") || (is_slot(&global) && !global.hasLocalLinkage());
    if (is_public || (function != nullptr && may_be_called_indirectly(*function))) roots.push_back(&global);
  }
  return roots;
}

Functions Kernels::device_functions() const {
  SmallVector<GlobalValue*> roots = exported();
  append_range(roots, entries());
  Functions functions;
  for (GlobalValue* reached : reachable_from(roots))
    if (auto* const function = dyn_cast<Function>(reached); function != nullptr && !function->isDeclaration())
      functions.insert(function);
  return functions;
}

void Kernels::refuse_untranslated_ptx() const {
  for (Function* function : device_functions()) {
    if (const SmallVector<CallBase*> calls = calls_of(Primitive::refused_ptx, *function); !calls.empty())
      throw Refusal{place_of(*calls[0], 1) +
                    ": error: inline PTX: " + text_of(calls[0]->getArgOperand(0)).str() +
                    "; put CUDA C++ in its place under #ifdef __ISOGRID_CC__"};
  }
}

SmallVector<GlobalVariable*> Kernels::shared_records_in(const SetVector<GlobalValue*>& reached) const {
  SmallVector<GlobalVariable*> records;
  for (const GlobalValue* global : reached)
    if (const auto found = shared_.find(global); found != shared_.end()) records.push_back(found->second);
  return records;
}

std::vector<std::string> Kernels::compile(const Functions& waiting, const Settings& settings) {
  if (settings.relocatable) export_shared_variables(device_, shared_records_in(reachable_from(exported())));
  const BlockCompiler block_compiler{device_, waiting, settings};
  std::vector<std::string> lines;
  for (const auto& [entry, record, title] : kernels_) {
    const SetVector<GlobalValue*> reached = reachable_from({entry});
    const SmallVector<GlobalVariable*> shared = shared_records_in(reached);
    const BlockFunction block = block_compiler.compile(*entry, any_of(reached, is_slot));
    lines.push_back(title + " " + block.account);

    std::uint64_t traits = 0;
    if (waiting.contains(entry)) traits |= may_wait;
    if (settings.relocatable && any_of(reached, leaves_the_file)) traits |= reaches_other_files;
    if (block.gangs_are_warps) traits |= gangs_are_warps;
    if (block.needs_whole_warps) traits |= needs_whole_warps;
    if (block.needs_avx512) traits |= needs_avx512;
    Builder builder{device_.getContext()};
    record->setLinkage(GlobalValue::PrivateLinkage);
    record->setInitializer(ConstantStruct::get(
        record_type(device_.getContext()),
        {entry, block.function != nullptr ? block.function : Constant::getNullValue(builder.getPtrTy()),
         builder.getInt64(block.gang_threads), builder.getInt64(block.frame_bytes), builder.getInt64(traits),
         make_list(device_, shared), builder.getInt64(shared.size())}));
  }
  if (GlobalVariable* const kept = device_.getNamedGlobal("llvm.compiler.used")) kept->eraseFromParent();
  return lines;
}

}  // namespace isogrid::cc::compiler
