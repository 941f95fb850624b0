#include "compiler/compiler.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/exits.hpp"
#include "compiler/floats.hpp"
#include "compiler/hooks.hpp"
#include "compiler/integers.hpp"
#include "compiler/kernels.hpp"
#include "compiler/lock_step.hpp"
#include "compiler/mask_moves.hpp"
#include "compiler/math.hpp"
#include "compiler/optimize.hpp"
#include "compiler/primitives.hpp"
#include "compiler/shared_memory.hpp"
#include "compiler/sides.hpp"
#include "compiler/target.hpp"
#include "compiler/waits.hpp"
#include "files.hpp"
#include "refusal.hpp"

namespace isogrid::cc::compiler {
namespace {

std::unique_ptr<Module> read(const Path& path, LLVMContext& context) {
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseIRFile(path.string(), problem, context);
  if (!module) throw usage_error("cannot read what clang has written: " + problem.getMessage().str());
  return module;
}

void write(const Module& module, const Path& path) {
  std::string text;
  raw_string_ostream stream{text};
  if (verifyModule(module, &stream)) throw usage_error("the device compiler has made a mistake: " + text);
  WriteBitcodeToFile(module, stream);
  write_file(path, text);
}

void for_each_definition(Module& module, function_ref<void(Function&)> pass) {
  for (Function* function : to_vector(make_pointer_range(module)))
    if (!function->isDeclaration()) pass(*function);
}

/// No pass of LLVM may copy such a call, or have fewer threads come to it together.
void keep_meetings_whole(Function& function) {
  function.setConvergent();
  for (CallBase* call : all_of_kind<CallBase>(function))
    if (meets_threads(primitive_of(*call))) callee_of(*call)->setConvergent();
}

/// The order of the passes.
std::vector<std::string> compile_device_side(Module& device, SharedRecords shared, const Settings& settings) {
  const bool has_shared_memory =
      any_of(device.globals(), [](const GlobalVariable& one) { return is_slot(&one); });
  Kernels kernels{device, std::move(shared)};
  for (CallBase* call : calls_of(Primitive::on_device, device))
    replace(call, ConstantInt::getTrue(call->getType()));
  for_each_definition(device, [&](Function& function) {
    set_target(function, settings.has_avx2 ? Simd::avx2 : Simd::portable);
    define_integer_results(function, settings.check);
    keep_meetings_whole(function);
  });

  // A function gets the checker's hooks as a whole or not at all, and before any access is optimized away.
  settings.optimized && !settings.check ? flatten(device, kernels.entries()) : inline_where_forced(device);
  kernels.refuse_untranslated_ptx();
  lower_exits(device);

  const Functions waiting = poll_in_waiting_loops(device);
  for (Function* function : kernels.device_functions()) {
    wrap_shared_indexes(*function);
    if (settings.has_fma && settings.fused_multiply_add) fuse_multiply_adds(*function);
    drop_fusion_fences(*function);
    canonicalize_nans(*function);
    if (settings.has_fma) expand_math(*function);
    if (settings.lock_step || has_shared_memory || settings.relocatable)
      add_steps(*function, settings.lock_step);
    keep_meetings_whole(*function);
  }

  std::vector<std::string> lines = kernels.compile(waiting, settings);
  if (settings.check)
    for_each_definition(device, [&](Function& function) { add_hooks(function, !settings.debug); });
  keep_paths(device);
  return lines;
}

}  // namespace

std::vector<std::string> compile_sides(const Sides& sides, const Settings& settings, const Path& output) {
  LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<Module> host = read(sides.host, context);
  std::unique_ptr<Module> device = read(sides.device, context);
  read_marks(*host);
  read_marks(*device);

  keep_shared_variables_unused(*host);
  if (sides.host == sides.device) for_each_definition(*host, restore_hosts_conversions);
  const std::vector<Borrowed> borrowed = separate(*host, *device, settings);
  std::vector<std::string> lines = compile_device_side(*device, lower_shared_variables(*device), settings);
  join(*host, std::move(device), borrowed);
  bind_to_llvms_openmp(*host);
  if (settings.check) space_variables_out(*host);
  write(*host, output);
  return lines;
}

bool must_hide_masks(const Settings& settings) {
  constexpr int version = LLVM_VERSION_MAJOR;
  return version < 22 && settings.simd == Simd::avx512 && settings.optimized && !settings.check;
}

void hide_masks(const Path& optimized) {
  LLVMContext context;
  const std::unique_ptr<Module> module = read(optimized, context);
  for_each_definition(*module, spell_out_mask_moves);
  write(*module, optimized);
}

}  // namespace isogrid::cc::compiler
