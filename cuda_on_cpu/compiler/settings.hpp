#pragma once

#include <set>
#include <string>

namespace isogrid::cc::compiler {

/// What a block's threads are compiled for. `portable` leaves the choice of instructions to clang, which
/// gives NEON on Arm.
enum class Simd { none, portable, avx2, avx512 };

struct Settings {
  bool optimized = false;
  bool debug = false;
  bool check = false;
  bool lock_step = false;
  bool fused_multiply_add = true;
  bool has_fma = false;
  bool has_avx2 = false;  ///< All device code may then use it.
  Simd simd = Simd::none;
  /// Other files' device sides may call this one's functions, as NAME.device, and it may call theirs.
  bool relocatable = false;
  std::set<std::string> device_functions;  ///< The names that are declared `__device__`.
};

}  // namespace isogrid::cc::compiler
