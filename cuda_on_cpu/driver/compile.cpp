#include "compile.hpp"

#include <iostream>

#include "compiler/compiler.hpp"
#include "front_end.hpp"
#include "refusal.hpp"

namespace isogrid::cc {
namespace {

/// The flags that shape the rule for `object`.
Words rule_flags(const Options& options, const Path& object) {
  Words flags = Words{options.dependency_mode} + options.dependency_flags;
  for (const std::string& target : options.dependency_targets)
    flags += {"-MT", Path{options.output_folder} / target};
  return options.dependency_targets.empty() ? flags + Words{"-MQ", object} : flags;
}

/// The flags that write the dependencies of `object` to `file`, if they are asked for.
Words dependency_flags(const Options& options, const Path& object, const Path& file) {
  if (options.dependency_mode.empty()) return {};
  return rule_flags(options, object) + Words{"-MF", file};
}

struct Dependencies {
  Path target;
  Path file;
};

/// When it links too, the object is in no place that a Makefile knows.
Dependencies dependencies_of(const Options& options, const Path& source, const Path& object) {
  Path target = options.goal == Goal::object ? object : Path{options.output};
  if (target.empty()) target = default_object(options, source);
  return {target, options.dependency_file.empty() ? Path{target}.replace_extension(".d")
                                                  : Path{options.dependency_file}};
}

class CudaCompilation {
 public:
  CudaCompilation(const Toolchain& toolchain, Scratch& scratch) : toolchain_(toolchain), scratch_(scratch) {}

  void make(const std::string& source, const Path& object) {
    const Dependencies dependencies = dependencies_of(toolchain_.options(), source, object);
    const Path host_text = scratch_.file("host.cu"), device_text = scratch_.file("device.cu");
    const Path device_dependencies = scratch_.file("d");
    const auto preprocessor = [&](Side side, const Path& text, const Path& dependency_file) {
      return toolchain_.preprocess_cuda(side) +
             dependency_flags(toolchain_.options(), dependencies.target, dependency_file) +
             Words{"-E", source, "-o", text};
    };
    Process device_side{preprocessor(Side::device, device_text, device_dependencies), scratch_.file("log")};
    run(preprocessor(Side::host, host_text, dependencies.file));
    device_side.finish();

    const auto contents = [](const Path& file) { return Process::dry ? "" : read_file(file); };
    const std::string host = contents(host_text), device = contents(device_text);
    const bool is_one_program = !toolchain_.keeps_sides_apart() && sides_agree(host, device);
    const compiler::Sides sides = is_one_program ? parse_once(device) : parse_apart(host, device);
    const Path joined = scratch_.file("bc");
    if (!Process::dry) explain(compiler::compile_sides(sides, settings_, joined));
    generate_code(joined, object);
    if (!is_one_program && !toolchain_.options().dependency_mode.empty() && !Process::dry)
      write_file(dependencies.file, read_file(dependencies.file) + read_file(device_dependencies));
  }

 private:
  std::string rewritten(std::string_view text, Side side) {
    Rewritten result = rewrite(text, {.side = side, .relocatable = toolchain_.options().relocatable});
    if (side != Side::host) settings_.device_functions = std::move(result.device_functions);
    return std::move(result.text);
  }

  compiler::Sides parse_once(std::string_view text) {
    const Path both = FrontEnd{toolchain_, Side::both, rewritten(text, Side::both), scratch_}.finish();
    return {both, both};
  }

  /// A mistake on both sides is reported once, from the host's.
  compiler::Sides parse_apart(std::string_view host, std::string_view device) {
    FrontEnd host_side{toolchain_, Side::host, rewritten(host, Side::host), scratch_};
    FrontEnd device_side{toolchain_, Side::device, rewritten(device, Side::device), scratch_};
    return {host_side.finish(), device_side.finish()};
  }

  void generate_code(const Path& bitcode, const Path& object) {
    if (!compiler::must_hide_masks(settings_)) {
      run(toolchain_.generate_code() + Words{bitcode, "-o", object});
      return;
    }
    const Path optimized = scratch_.file("optimized.bc");
    run(toolchain_.generate_code() + Words{"-emit-llvm", bitcode, "-o", optimized});
    if (!Process::dry) compiler::hide_masks(optimized);
    run(toolchain_.generate_code() + Words{"-Xclang", "-disable-llvm-passes", optimized, "-o", object});
  }

  void explain(const std::vector<std::string>& kernels) const {
    if (!toolchain_.options().explain_kernels) return;
    for (const std::string& line : kernels) std::cerr << line << '\n';
  }

  const Toolchain& toolchain_;
  Scratch& scratch_;
  compiler::Settings settings_ = toolchain_.device_settings();
};

}  // namespace

Language language_of(const Options& options, const std::string& input) {
  const std::string ending = Path{input}.extension();
  const bool is_binary = ending == ".o" || ending == ".obj" || ending == ".a" || ending == ".lib" ||
                         ending == ".so" || input.find(".so.") != std::string::npos;
  if (input.starts_with('-') || is_binary) return Language::none;
  if (ending == ".ptx" || ending == ".cubin" || ending == ".fatbin")
    throw usage_error(input + " is GPU code, which is not supported; build from its CUDA source");
  const std::string name = options.language.empty() ? ending : "." + options.language;
  if (name == ".cu") return Language::cuda;
  if (name == ".c") return Language::c;
  if (name == ".cpp" || name == ".cc" || name == ".cxx" || name == ".c++" || name == ".C")
    return Language::cpp;
  throw usage_error("cannot tell the language of " + input + "; give -x cu, -x c++ or -x c");
}

Path default_object(const Options& options, const Path& source) {
  return options.output_folder / source.filename().replace_extension(".o");
}

void compile(const Toolchain& toolchain, const std::string& source, const Path& object, Scratch& scratch) {
  const Language language = language_of(toolchain.options(), source);
  const Dependencies dependencies = dependencies_of(toolchain.options(), source, object);
  const RemoveOnFailure object_guard{object};
  const RemoveOnFailure dependencies_guard{toolchain.options().dependency_mode.empty() ? ""
                                                                                       : dependencies.file};
  if (language == Language::cuda) {
    CudaCompilation{toolchain, scratch}.make(source, object);
    return;
  }
  run(toolchain.compile_plain(language == Language::c) +
      dependency_flags(toolchain.options(), dependencies.target, dependencies.file) +
      Words{"-c", source, "-o", object});
}

void preprocess(const Toolchain& toolchain, const std::string& source) {
  const Options& options = toolchain.options();
  const Language language = language_of(options, source);
  Words command = language == Language::cuda ? toolchain.preprocess_cuda(Side::device)
                                             : toolchain.compile_plain(language == Language::c);
  command +=
      options.goal == Goal::preprocessed ? Words{"-E"} : rule_flags(options, default_object(options, source));
  const bool to_dependency_file = options.goal == Goal::dependencies && !options.dependency_file.empty();
  const std::string& output = to_dependency_file ? options.dependency_file : options.output;
  run_to_make(output, command + Words{source} + (output.empty() ? Words{} : Words{"-o", output}));
}

}  // namespace isogrid::cc
