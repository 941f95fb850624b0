#pragma once

#include <optional>
#include <set>
#include <string>

#include "compiler/settings.hpp"
#include "process.hpp"

namespace isogrid::cc {

enum class Goal {
  program,
  object,
  archive,
  device_link,
  partial_link,
  preprocessed,
  dependencies,
  architectures,
  version,
  help,
};

/// What a command line in nvcc's language asks for.
struct Options {
  Goal goal = Goal::program;
  std::string output;
  std::string output_folder;  ///< For outputs that -o does not name.
  std::string host_compiler;
  std::string archiver = "ar";
  std::string language;       ///< From -x.
  std::string module_ending;  ///< Such as "fatbin", if the output is a module for the driver API to load.

  /// Files and linker flags, in their order. A flag starts with a dash.
  Words inputs;
  Words preprocessor_flags;
  Words host_flags;  ///< For compiling and linking.
  std::string standard;
  std::string optimization;     ///< Such as "-O2", if any was given.
  std::set<int> architectures;  ///< Such as 90.

  std::string dependency_mode;  ///< -M, -MM, -MD or -MMD.
  std::string dependency_file;
  Words dependency_targets;
  Words dependency_flags;

  bool debug = false;
  bool device_debug = false;
  bool relocatable = false;
  bool fused_multiply_add = true;
  bool per_thread_stream = false;
  bool check = false;
  bool lock_step = false;
  std::optional<compiler::Simd> simd;  ///< Else the widest that this processor has.
  bool explain_kernels = false;
  bool link_runtime = true;
  bool run = false;
  Words run_arguments;
  bool keep = false;
  bool verbose = false;
  bool dry_run = false;
  bool list_virtual = false;  ///< Architectures such as compute_90.
  bool list_real = false;     ///< Such as sm_90.
};

/// Throws Refusal for a flag that is unknown, lacks its value, or asks for what only a GPU's compiler can do.
Options parse_options(const Words& arguments);

enum class Quoting {
  nvcc,   ///< Only double quotes; an apostrophe is a letter like any other.
  shell,  ///< Single quotes too, as in what nvcc hands to other tools.
};

/// Splits at white space outside quotes. Throws Refusal, naming `origin`, if a quote is never closed.
Words split_words(std::string_view text, Quoting quoting, std::string_view origin);

}  // namespace isogrid::cc
