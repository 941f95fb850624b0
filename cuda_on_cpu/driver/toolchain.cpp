#include "toolchain.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>

#include "checking.hpp"
#include "core/text.hpp"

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
  Scratch scratch{false};
  const Path macros = scratch.file("txt");
  run({compiler, "-dM", "-E", "-x", "c++", "/dev/null", "-o", macros});
  return read_file(macros).find("__clang__") != std::string::npos;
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

bool has_avx2_and_fma() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
  return false;
#endif
}

bool makes_warnings_errors(std::string_view flag) {
  return flag.starts_with("-Werror") || flag == "-pedantic-errors";
}

bool is_runtime_library(std::string_view flag) {
  return flag == "-lcudart" || flag == "-lcudart_static" || flag == "-lcudadevrt" || flag == "-lcuda" ||
         flag == "-lculibos" || flag == "-lnvToolsExt";
}

bool is_missing_library(std::string_view flag) {
  constexpr std::array stems{"-lcublas", "-lcufft",    "-lcurand",   "-lcusolver", "-lcusparse",
                             "-lcudnn",  "-lcutensor", "-lnpp",      "-lnvjpeg",   "-lnvrtc",
                             "-lnccl",   "-lcupti",    "-lnvidia-ml"};
  return std::ranges::any_of(stems, [&](const char* stem) { return flag.starts_with(stem); });
}

}  // namespace

Toolchain::Toolchain(const Options& options)
    : options_(options),
      compiler_(choose_compiler(options)),
      clang_(is_clang_compiler(compiler_)),
      toolkit_(fs::canonical("/proc/self/exe").parent_path().parent_path() / ISOGRID_TOOLKIT) {
  demote_toolkits_in_cpath();
}

std::string Toolchain::optimisation(bool is_cuda) const {
  if (is_cuda && options_.device_debug) return "-O0";
  if (!options_.optimisation.empty()) return options_.optimisation;
  // nvcc optimises device code unless told otherwise. One who asks only for -g wants to debug it.
  return is_cuda && !options_.debug && !options_.check ? "-O2" : "-O0";
}

Words Toolchain::common_flags(bool is_cuda) const {
  Words flags = Words{compiler_, optimisation(is_cuda)} + options_.host_flags;
  if (clang_) flags += {"-Qunused-arguments"};
  // nvcc shows its host compiler no device code, so a build that is clean there may have warnings here.
  if (is_cuda) std::erase_if(flags, makes_warnings_errors);
  return flags;
}

Words Toolchain::include_flags() const {
  Words flags{"-isystem", toolkit_ / "include", "-isystem", toolkit_ / "refused"};
  const Words& given = options_.preprocessor_flags;
  for (std::size_t at = 0; at + 1 < given.size(); at += 2) {
    const bool is_folder = given[at] == "-I" || given[at] == "-isystem";
    flags += {is_folder && is_real_toolkit(given[at + 1]) ? "-idirafter" : given[at], given[at + 1]};
  }
  flags +=
      {"-D__NVCC__", "-D__CUDACC_VER_MAJOR__=13", "-D__CUDACC_VER_MINOR__=0", "-D__CUDACC_VER_BUILD__=0"};
  if (options_.check) flags += instrumenting_flags(clang_) + prelude_flags();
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
  if (has_avx2_and_fma()) macros += {"-DISOGRID_CC_AVX2"};
  return macros;
}

Words Toolchain::preprocess_cuda(Side side) const {
  return common_flags(true) + Words{"-std=" + (options_.standard.empty() ? "gnu++17" : options_.standard)} +
         cuda_macros(side) + Words{"-include", toolkit_ / "include/cuda_runtime.h"} + include_flags() +
         Words{"-x", "c++"};
}

Words Toolchain::compile_cuda(Side side) const {
  Words command =
      common_flags(true) + Words{"-std=" + (options_.standard.empty() ? "gnu++17" : options_.standard)};
  command += {"-Wno-psabi"};
  // launch/undefined.cpp answers these. They come first, so that -fno-sanitize=all takes them back.
  command.insert(command.begin() + 1, "-fsanitize=float-cast-overflow,shift-exponent,return");
  // Warnings that clang keeps quiet about in macros, which it can no longer see.
  if (clang_)
    command += {"-Wno-parentheses-equality",
                "-Wno-unused-value",
                "-Wno-self-assign",
                "-Wno-tautological-compare",
                "-Wno-constant-logical-operand",
                "-Wno-unknown-warning-option",
                "-Wno-gnu-line-marker"};
  // This side discards the bodies of kernel templates, and with them the only uses of some functions.
  if (side == Side::host) command += {"-Wno-c++17-extensions", "-Wno-unused"};
  // nvcc is lax with device code: it looks into dependent bases, and lets braces narrow a value.
  command += {clang_ ? "-Wno-error=c++11-narrowing" : "-fpermissive"};
  if (side != Side::host) {
    // Kernels reinterpret memory freely, and nvcc lets them.
    command +=
        {"-fno-strict-aliasing", "-fno-math-errno", "-fno-trapping-math", "-fno-semantic-interposition",
         options_.fused_multiply_add ? "-ffp-contract=fast" : "-ffp-contract=off"};
  }
  // Shared memory is thread-local, and an access through a segment register is slower.
  if (side != Side::host && has_avx2_and_fma()) command += {"-mno-tls-direct-seg-refs"};
  if (side != Side::both) command += {"-ffunction-sections", "-fdata-sections", "-fno-lto"};
  if (side == Side::device) command += {"-w", "-fPIC", clang_ ? "-fno-addrsig" : "-fno-gnu-unique"};
  if (options_.check) command += instrumenting_flags(clang_);
  return command + Words{"-x", "c++-cpp-output", "-c"};
}

Words Toolchain::compile_plain(bool is_c) const {
  const Words standard = is_c || options_.standard.empty() ? Words{} : Words{"-std=" + options_.standard};
  return common_flags(false) + standard + include_flags() + Words{"-x", is_c ? "c" : "c++"};
}

Words Toolchain::link(const Words& inputs) const {
  Words command = common_flags(false);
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
  // -ccbin may name a C compiler.
  return command + Words{"-lstdc++", "-lm", "-pthread"};
}

}  // namespace isogrid::cc
