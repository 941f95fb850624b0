#pragma once

#include <string>

#include "compiler/ir.hpp"
#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

struct BlockFunction {
  std::string account;           ///< How the kernel runs, and why.
  Function* function = nullptr;  ///< Null if it needs fibers.
  unsigned gang_threads = 0;
  std::uint64_t frame_bytes = 0;
  bool gangs_are_warps = false;
  bool needs_whole_warps = false;
  bool needs_avx512 = false;
};

/// Chooses for each kernel between vectors, a loop over its threads, and fibers.
class BlockCompiler {
 public:
  /// `waiting` are the functions that may spin.
  BlockCompiler(Module& device, const Functions& waiting, const Settings& settings);

  BlockFunction compile(Function& entry, bool uses_shared_memory) const;

 private:
  const Functions& waiting_;
  const Settings& settings_;
  Functions meeting_;
};

}  // namespace isogrid::cc::compiler
