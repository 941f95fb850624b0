#pragma once

#include "compiler/ir.hpp"
#include "compiler/settings.hpp"

namespace isogrid::cc::compiler {

constexpr StringLiteral avx512_processor = "x86-64-v4";

/// Chooses the function's instructions, whatever the host's flags say.
inline void set_target(Function& function, Simd simd) {
  if (simd != Simd::avx2 && simd != Simd::avx512) return;
  function.addFnAttr("target-cpu", simd == Simd::avx512 ? avx512_processor : "x86-64-v3");
  function.addFnAttr("target-features", "+fast-gather");
  function.addFnAttr("tune-cpu", "generic");
  if (simd != Simd::avx512) return;
  function.addFnAttr("prefer-vector-width", "512");
  function.addFnAttr("min-legal-vector-width", "512");
}

}  // namespace isogrid::cc::compiler
