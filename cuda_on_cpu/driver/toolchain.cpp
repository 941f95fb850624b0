#include "toolchain.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "core/text.hpp"
#include "host_flags.hpp"
#include "refusal.hpp"

namespace isogrid::cc {
namespace {

namespace fs = std::filesystem;
using detail::text;

std::string choose_compiler(const Options& options) {
  const char* const from_environment = std::getenv("NVCC_CCBIN");
  Path chosen =
      options.host_compiler.empty() && from_environment != nullptr ? from_environment : options.host_compiler;
  if (chosen.empty()) return "g++";
  return fs::is_directory(chosen) ? chosen / "g++" : chosen;
}

/// A name such as c++ does not tell.
bool is_clang_compiler(const std::string& compiler) {
  const std::string name = Path{compiler}.filename();
  if (name.find("clang") != std::string::npos) return true;
  if (name.find("g++") != std::string::npos || name.find("gcc") != std::string::npos) return false;
  return output_of({compiler, "-dM", "-E", "-x", "c++", "/dev/null"}).find("__clang__") != std::string::npos;
}

/// A folder of NVIDIA's own headers, which must not come before ours.
bool is_real_toolkit(const Path& folder) {
  std::error_code ignored;
  return fs::exists(folder / "crt/host_defines.h", ignored) ||
         fs::exists(folder / "../crt/host_defines.h", ignored);
}

/// CPATH is searched before any system folder. Its toolkits are still found, after ours.
void demote_toolkits_in_cpath() {
  const char* const cpath = std::getenv("CPATH");
  if (cpath == nullptr) return;
  std::string kept;
  std::istringstream folders{cpath};
  for (std::string folder; std::getline(folders, folder, ':');)
    if (!is_real_toolkit(folder)) kept += (kept.empty() ? "" : ":") + folder;
  kept.empty() ? unsetenv("CPATH") : setenv("CPATH", kept.c_str(), 1);
}

/// The newest that an H100 runs, or else the oldest. nvcc's default is 75.
int chosen_architecture(const std::set<int>& asked) {
  const auto too_new = asked.upper_bound(90);
  if (asked.empty()) return 75;
  return too_new == asked.begin() ? *too_new : *std::prev(too_new);
}

compiler::Simd widest_simd() {
  using compiler::Simd;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl")) return Simd::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Simd::avx2;
#endif
  return Simd::portable;
}

/// For preprocessing and compiling, but not for linking: the checker stands in for the sanitizers' libraries.
Words instrumenting_flags(bool for_clang) {
  return split_words(for_clang ? ISOGRID_CHECK_FLAGS_FOR_CLANG : ISOGRID_CHECK_FLAGS_FOR_GCC, Quoting::shell,
                     "--check") +
         Words{"-DISOGRID_CC_CHECK", "-fno-lto"};
}

bool asks_for_gcov(std::string_view flag) {
  return flag == "--coverage" || flag == "-coverage" || flag == "-fprofile-arcs" || flag == "-ftest-coverage";
}

bool is_runtime_library(std::string_view flag) {
  return flag == "-lcudart" || flag == "-lcudart_static" || flag == "-lcudadevrt" || flag == "-lcuda" ||
         flag == "-lculibos" || flag == "-lnvToolsExt" || flag.starts_with("-lcublas") ||
         flag.starts_with("-lcurand") || flag.starts_with("-lnvrtc");
}

bool is_missing_library(std::string_view flag) {
  constexpr std::array stems{"-lcufft", "-lcusolver", "-lcusparse", "-lcudnn", "-lcutensor",
                             "-lnpp",   "-lnvjpeg",   "-lnccl",     "-lcupti", "-lnvidia-ml"};
  return std::ranges::any_of(stems, [&](const char* stem) { return flag.starts_with(stem); });
}

}  // namespace

Toolchain::Toolchain(const Options& options)
    : options_(options),
      compiler_(choose_compiler(options)),
      is_clang_(is_clang_compiler(compiler_)),
      clang_flags_(flags_for_clang(ISOGRID_CLANG, options.host_flags)),
      toolkit_(fs::canonical("/proc/self/exe").parent_path().parent_path() / ISOGRID_TOOLKIT) {
  demote_toolkits_in_cpath();
  if (options.optimization == "-Ofast") clang_flags_ += {"-ffast-math"};
  clang_flags_ += is_clang_ ? flags_to_fit_clang(host_compiler()) : flags_to_fit_gcc(compiler_);
  if (!is_clang_ && std::erase_if(clang_flags_, asks_for_gcov) > 0 && options.goal == Goal::object)
    std::cerr << "isogrid-cc: warning: CUDA files are measured for coverage only under -ccbin clang++\n";
}

std::string Toolchain::optimization(Side side) const {
  const std::string& asked = options_.optimization;
  if (options_.device_debug) return "-O0";
  if (asked == "-Ofast") return "-O3";
  // nvcc optimizes device code at any level of the host's. One who asks for -g may want to debug it.
  const bool is_studied = options_.debug || options_.check;
  if (asked.empty()) return is_studied ? "-O0" : "-O2";
  return asked == "-O0" && side != Side::host && !is_studied ? "-O2" : asked;
}

bool Toolchain::keeps_sides_apart() const {
  return options_.relocatable || optimization(Side::host) != optimization(Side::device) ||
         std::ranges::any_of(clang_flags_, stays_on_host);
}

compiler::Settings Toolchain::device_settings() const {
  const bool has_avx2 = widest_simd() >= compiler::Simd::avx2 && options_.simd != compiler::Simd::portable;
#ifdef __x86_64__
  const bool has_fma = has_avx2;
#else
  const bool has_fma = true;
  if (options_.simd >= compiler::Simd::avx2)
    throw usage_error("--simd names instructions of another processor");
#endif
  return {.optimized = optimization(Side::device) != "-O0",
          .debug = options_.debug,
          .check = options_.check,
          .lock_step = options_.lock_step,
          .fused_multiply_add = options_.fused_multiply_add,
          .has_fma = has_fma,
          .has_avx2 = has_avx2,
          .simd = options_.simd.value_or(widest_simd()),
          .relocatable = options_.relocatable,
          .device_functions = {}};
}

Words Toolchain::host_compiler() const {
  return Words{compiler_, options_.optimization.empty() ? "-O0" : options_.optimization} +
         options_.host_flags + (is_clang_ ? Words{"-Qunused-arguments"} : Words{});
}

Words Toolchain::clang(Side side) const {
  Words flags = clang_flags_;
  if (side != Side::host) std::erase_if(flags, stays_on_host);
  return Words{ISOGRID_CLANG, optimization(side), "-Qunused-arguments", "-Wno-unknown-warning-option",
               "-Wno-ignored-optimization-argument"} +
         flags + Words{"-std=" + (options_.standard.empty() ? "gnu++17" : options_.standard)};
}

Words Toolchain::include_flags(bool for_clang) const {
  Words flags{"-isystem", toolkit_ / "include", "-isystem", toolkit_ / "refused"};
  const Words& given = options_.preprocessor_flags;
  for (std::size_t at = 0; at + 1 < given.size(); at += 2) {
    const bool is_folder = given[at] == "-I" || given[at] == "-isystem";
    flags += {is_folder && is_real_toolkit(given[at + 1]) ? "-idirafter" : given[at], given[at + 1]};
  }
  flags += {"-isystem", toolkit_ / "include/cccl"};  // A project's own copy comes first.
  flags +=
      {"-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0"};
  if (options_.check) flags += instrumenting_flags(for_clang) + Words{"-include", "isogrid/check/prelude.h"};
  if (options_.per_thread_stream) flags += {"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"};
  return flags;
}

Words Toolchain::cuda_macros(Side side) const {
  const int architecture = chosen_architecture(options_.architectures);
  Words macros{"-D__CUDACC__",
               "-D__ISOGRID_CC__",
               "-D__CUDACC_EXTENDED_LAMBDA__",
               "-D__CUDACC_RELAXED_CONSTEXPR__",
               text("-D__CUDA_ARCH_LIST__=", architecture * 10),
               text("-DISOGRID_CC_ARCHITECTURE=", architecture)};
  if (side != Side::host) macros += {text("-D__CUDA_ARCH__=", architecture * 10)};
  if (options_.relocatable) macros += {"-D__CUDACC_RDC__"};
  if (options_.device_debug) macros += {"-D__CUDACC_DEBUG__"};
  return macros;
}

Words Toolchain::preprocess_cuda(Side side) const {
  return clang(side) + cuda_macros(side) + Words{"-include", toolkit_ / "include/cuda_runtime.h"} +
         include_flags(true) + Words{"-idirafter", toolkit_ / "openmp", "-x", "c++"};
}

Words Toolchain::parse_cuda(Side side) const {
  Words command = clang(side);
  // launch/missing_return.cpp answers this. It comes first, so that -fno-sanitize=all takes it back.
  command.insert(command.begin() + 1, "-fsanitize=return");
  // Warnings that clang keeps quiet about in macros, which it can no longer see.
  command += {"-Wno-parentheses-equality",
              "-Wno-unused-value",
              "-Wno-self-assign",
              "-Wno-tautological-compare",
              "-Wno-constant-logical-operand",
              "-Wno-gnu-line-marker",
              "-Wno-psabi"};
  // nvcc and g++ take all of these.
  command += {"-Wno-c++11-narrowing",
              "-Wno-c++20-extensions",
              "-Wno-vla-cxx-extension",
              "-Wno-register",
              "-Wno-reserved-user-defined-literal",
              "-Wno-error=non-pod-varargs",
              "-Wno-address-of-temporary",
              "-Wno-missing-template-arg-list-after-template-kw",
              "-Wno-invalid-constexpr",
              "-Wno-enum-constexpr-conversion",
              "-Wno-error=return-mismatch"};
  // This side discards the bodies of kernel templates, and with them the only uses of some functions.
  if (side == Side::host) command += {"-Wno-c++17-extensions", "-Wno-unused", "-Wno-nan-infinity-disabled"};
  // Kernels reinterpret memory freely, and nvcc lets them. The device compiler does the fusing.
  if (side != Side::host)
    command +=
        {"-fno-strict-aliasing", "-fno-math-errno", "-ffp-contract=off", "-fno-strict-float-cast-overflow"};
  // To pass on a variable that was never set does no harm on a GPU, and CUB does so.
  if (side != Side::host) command += {"-Xclang", "-no-enable-noundef-analysis"};
  // A signed overflow wraps on a GPU, and g++ lets most programs that count on it pass.
  command += {"-fwrapv"};
  // To end variables' lives, each `break` would go through a switch, which hides how a loop ends.
  if (side != Side::host) command += {"-Xclang", "-disable-lifetime-markers"};
  if (options_.check) command += instrumenting_flags(true);
  return command + Words{"-fno-semantic-interposition",
                         "-Xclang",
                         "-disable-llvm-passes",
                         "-emit-llvm",
                         "-x",
                         "c++-cpp-output",
                         "-c"};
}

Words Toolchain::generate_code() const {
  Words command = clang(Side::both);
  if (options_.check) command += instrumenting_flags(true);
  // To the checker, a copy of a barrier's call would be another barrier.
  if (options_.check) command += {"-mllvm", "-disable-tail-duplicate", "-mllvm", "-tail-dup-placement=false"};
  // Device code has its hooks by now. The host's functions stay at the level that they were parsed at.
  if (options_.check && !options_.debug && optimization(Side::both) == "-O0") command += {"-O1"};
  return command + Words{"-w", "-x", "ir", "-c"};
}

Words Toolchain::compile_plain(bool is_c) const {
  const Words standard = is_c || options_.standard.empty() ? Words{} : Words{"-std=" + options_.standard};
  return host_compiler() + standard + include_flags(is_clang_) + Words{"-x", is_c ? "c" : "c++"};
}

Words Toolchain::link(const Words& inputs) const {
  Words command = host_compiler();
  for (const std::string& input : inputs) {
    if (is_missing_library(input))
      std::cerr << "isogrid-cc: warning: " << input << " is left out: this library is not supported\n";
    else if (!is_runtime_library(input))
      command.push_back(input);
  }
  const Path libraries = toolkit_ / "lib";
  // Even if no object needs it, so that the checker can say that it has nothing to check.
  if (options_.check)
    command += {"-Wl,--push-state,--no-as-needed", libraries / "libisogrid_checker.so", "-Wl,--pop-state"};
  if (options_.link_runtime || options_.check)
    command += {"-L", libraries, "-lisogrid_cudart", "-Xlinker", "-rpath", "-Xlinker", libraries};
  if (fs::exists(ISOGRID_OPENMP))
    command += {"-Wl,--push-state,--as-needed", ISOGRID_OPENMP, "-Wl,--pop-state"};
  // -ccbin may name a C compiler.
  return command + Words{"-lstdc++", "-lm", "-pthread"};
}

}  // namespace isogrid::cc
