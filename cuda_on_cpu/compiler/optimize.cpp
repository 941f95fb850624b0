#include "compiler/optimize.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

#include "compiler/call_graph.hpp"
#include "compiler/primitives.hpp"
#include "refusal.hpp"

namespace isogrid::cc::compiler {
namespace {

class Passes {
 public:
  Passes() {
    builder_.registerModuleAnalyses(modules_);
    builder_.registerCGSCCAnalyses(components_);
    builder_.registerFunctionAnalyses(functions_);
    builder_.registerLoopAnalyses(loops_);
    builder_.crossRegisterProxies(loops_, functions_, components_, modules_);
    // LLVM 19 has no name for this form of the pass.
    builder_.registerPipelineParsingCallback([](StringRef name, FunctionPassManager& passes, auto /*inner*/) {
      ScalarizerPassOptions options;
      options.ScalarizeLoadStore = true;
      if (name == "scalarize-all") passes.addPass(ScalarizerPass{options});
      return name == "scalarize-all";
    });
  }

  void run(Module& module, StringRef pipeline) {
    ModulePassManager passes;
    parse(passes, pipeline);
    passes.run(module, modules_);
  }

  void run(Function& function, StringRef pipeline) {
    FunctionPassManager passes;
    parse(passes, pipeline);
    passes.run(function, functions_);
  }

  void inline_where_forced(Module& module) { AlwaysInlinerPass{false}.run(module, modules_); }

 private:
  template <class Manager>
  void parse(Manager& passes, StringRef pipeline) {
    if (Error error = builder_.parsePassPipeline(passes, pipeline))
      throw usage_error("this version of LLVM lacks a pass: " + toString(std::move(error)));
  }

  PassBuilder builder_;
  LoopAnalysisManager loops_;
  FunctionAnalysisManager functions_;
  CGSCCAnalysisManager components_;
  ModuleAnalysisManager modules_;
};

/// In instructions before any optimization. A larger function that has several callers stays a call.
constexpr std::size_t largest_inlined = 20'000;

bool has_only_lane_types(const Function& function) {
  return all_of(instructions(function), [](const Instruction& instruction) {
    return instruction.getType()->isVoidTy() || fits_lanes(instruction.getType());
  });
}

void force_inlining(Function& function) {
  function.removeFnAttr(Attribute::OptimizeNone);
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
}

/// Decides for each function, after all that it calls.
class Inlining {
 public:
  explicit Inlining(Module& module)
      : meeting_(functions_reaching(module, [](const Instruction& instruction) {
          return meets_threads(primitive_of(instruction));
        })) {}

  void decide(Function& function) {
    std::size_t size = 0;
    for (const Instruction& instruction : instructions(function))
      size += 1 + inlined_sizes_.lookup(callee_of(instruction));
    if (has_mark(&function, mark::atomic) || has_mark(&function, mark::pause) ||
        has_mark(&function, mark::spin)) {
      function.removeFnAttr(Attribute::AlwaysInline);  // Later passes look for these calls.
      return;
    }
    const bool is_better_called = function.hasFnAttribute(Attribute::NoInline) ||
                                  !has_only_lane_types(function) ||
                                  (size > largest_inlined && !function.hasOneUse());
    // Lanes can meet only in the kernel's own body.
    if (function.hasOptNone() || (is_better_called && !meeting_.contains(&function))) return;
    force_inlining(function);
    inlined_sizes_[&function] = size;
  }

 private:
  Functions meeting_;
  DenseMap<const Function*, std::size_t> inlined_sizes_;
};

}  // namespace

void prune(Module& module) { Passes{}.run(module, "globaldce"); }

void inline_where_forced(Module& module) {
  // Each barrier and warp call has one of these as a default argument.
  if (Function* const place = module.getFunction("_ZN7isogrid6detail4Site4hereEPKci")) force_inlining(*place);
  Passes{}.inline_where_forced(module);
}

void flatten(Module& module, ArrayRef<Function*> kernels) {
  const SetVector<GlobalValue*> in_kernels = reachable_from(SmallVector<GlobalValue*>{kernels});
  Inlining inlining{module};
  CallGraph graph{module};
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    Function* const function = component->front()->getFunction();
    if (!component.hasCycle() && in_kernels.contains(function) && !function->isDeclaration())
      inlining.decide(*function);
  }
  Passes{}.run(module,
               "cgscc(devirt<2>(inline<only-mandatory>,function(sroa,instsimplify,simplifycfg,sroa,dce),"
               "function-attrs)),globaldce");
}

void run_passes(Function& function, StringRef pipeline) { Passes{}.run(function, pipeline); }

// NOLINTNEXTLINE(misc-no-recursion): types nest
bool fits_lanes(Type* type) {
  if (type->isAggregateType() || isa<FixedVectorType>(type)) return all_of(type->subtypes(), fits_lanes);
  return (type->isIntegerTy() && type->getIntegerBitWidth() <= 128) || type->isPointerTy() ||
         type->isFloatTy() || type->isDoubleTy();
}

}  // namespace isogrid::cc::compiler
