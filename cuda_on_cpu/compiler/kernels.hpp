#pragma once

#include <string>
#include <vector>

#include "compiler/ir.hpp"
#include "compiler/settings.hpp"
#include "compiler/shared_memory.hpp"

namespace isogrid::cc::compiler {

/// The kernels of a file's device side, and the `DeviceCode` record of each.
class Kernels {
 public:
  /// Replaces each call of `compile_kernel` by a record, which stays empty until `compile`.
  Kernels(Module& device, SharedRecords shared);

  SmallVector<Function*> entries() const;

  /// All the functions that may run in a kernel. The others launch kernels or register them.
  Functions device_functions() const;

  /// Throws Refusal if a kernel can come to inline PTX that the rewriter could not translate.
  void refuse_untranslated_ptx() const;

  /// Makes each kernel's function for whole blocks, if it can have one, and fills in the records. Returns a
  /// line for each.
  std::vector<std::string> compile(const Functions& waiting, const Settings& settings);

 private:
  struct Kernel {
    Function* entry;
    GlobalVariable* record;
    std::string title;  ///< Its place and name.
  };

  SmallVector<GlobalVariable*> shared_records_in(const SetVector<GlobalValue*>& reached) const;
  SmallVector<GlobalValue*> exported() const;

  Module& device_;
  SharedRecords shared_;
  std::vector<Kernel> kernels_;
};

}  // namespace isogrid::cc::compiler
