#include "compile.hpp"

#include <algorithm>
#include <iostream>

#include "checking.hpp"
#include "elf/join.hpp"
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
    if (toolchain_.options().dry_run) {
      run(toolchain_.compile_cuda(Side::both) + Words{scratch_.file("ii"), "-o", object});
      return;
    }

    const std::string host = read_file(host_text), device = read_file(device_text);
    if (!toolchain_.keeps_sides_apart() && sides_agree(host, device)) {
      run(compiler(rewritten(device, Side::both), Side::both, object));
      return;
    }
    make_from_two_sides(host, device, object);
    if (!toolchain_.options().dependency_mode.empty())
      write_file(dependencies.file, read_file(dependencies.file) + read_file(device_dependencies));
  }

 private:
  Rewritten rewritten(std::string_view text, Side side) const {
    const Options& options = toolchain_.options();
    return rewrite(text, {.side = side,
                          .lock_step = options.lock_step,
                          .clang = toolchain_.is_clang(),
                          .optimised = toolchain_.optimisation(true) != "-O0"});
  }

  Words compiler(const Rewritten& code, Side side, const Path& object) {
    if (std::ranges::count(toolchain_.options().host_flags, "-w") == 0) std::cerr << code.warnings;
    const Path file = scratch_.file("ii");
    write_file(file, code.text);
    const Words command = toolchain_.compile_cuda(side);
    if (!toolchain_.options().check || !toolchain_.is_clang() || side == Side::host)
      return command + Words{file, "-o", object};
    const Path middle = scratch_.file("ll");
    run(command + Words{"-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", file, "-o", middle});
    write_file(middle, with_alignment_of_copies(read_file(middle)));
    return command + Words{"-x", "ir", middle, "-o", object};
  }

  /// A mistake on both sides is reported once, from the host's.
  void make_from_two_sides(std::string_view host, std::string_view device, const Path& object) {
    const Sides sides{scratch_.file("host.o"), scratch_.file("device.o")};
    const Rewritten host_code = rewritten(host, Side::host), device_code = rewritten(device, Side::device);
    Process device_side{compiler(device_code, Side::device, sides.device), scratch_.file("log")};
    run(compiler(host_code, Side::host, sides.host));
    device_side.finish();
    const Path joined = scratch_.file("o");
    join(sides, {toolchain_.options().relocatable, device_code.device_functions}, joined);
    write_file(object, read_file(joined));
  }

  const Toolchain& toolchain_;
  Scratch& scratch_;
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
    if (toolchain.options().check && !toolchain.options().dry_run) prepare_for_checker(object);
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
