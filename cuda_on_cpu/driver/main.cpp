#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <iterator>

#include "compile.hpp"
#include "refusal.hpp"

namespace isogrid::cc {
namespace {

// Build systems read the release from the last line, as nvcc words it.
constexpr std::string_view version = "isogrid-cc " ISOGRID_VERSION R"(: builds CUDA programs to run on the CPU
Cuda compilation tools, release 13.0, V13.0.0
)";

constexpr std::string_view help = R"(Usage: isogrid-cc [flags] FILE...

Builds CUDA programs to run on the CPU. It takes nvcc's flags, and .cu, .cpp, .c, object and library files.

  -o FILE  -odir DIR  -c  -dc  -dlink  -lib  -shared  -E  -M  -MM  -MD  -MMD  -MF FILE  -MT NAME
  -I DIR  -isystem DIR  -D NAME  -U NAME  -include FILE  -L DIR  -l NAME  -x cu  -std c++NN
  -ccbin COMPILER      links, and compiles all but CUDA files; else NVCC_CCBIN, else g++
  -Xcompiler, -Xlinker flags for the host compiler or the linker; unknown flags go there too
  -arch, -gencode      set __CUDA_ARCH__
  -O LEVEL             2 for CUDA sources, unless -g is given
  -g, -G               debug information; -G also turns optimization off
  -rdc=true            device code may use that of other files
  --fmad=false         do not fuse a*b+c in kernels
  --check              the program reports races and memory faults as it runs; give it to every step
  --lock-step          the lanes of a warp make every access together, and not only the volatile ones
  --simd SET           avx512, avx2, portable or none; else the widest that this processor has
  --explain-kernels    say which kernels run as vectors, as loops or on fibers, and why
  -v, --dryrun         print each command; --dryrun runs none
  --keep               keep the files in between

When the program runs, ISOGRID_ORDER=forward, reversed or a seed puts its kernels on one thread, in that order.
)";

/// Those of CUDA 13.0, as nvcc words them.
void list_architectures(const Options& options) {
  for (const int number : {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121}) {
    if (options.list_virtual && options.list_real)
      std::cout << "arch=compute_" << number << ",code=sm_" << number << '\n';
    else
      std::cout << (options.list_virtual ? "compute_" : "sm_") << number << '\n';
  }
}

Words words_in(const char* variable) {
  const char* const value = std::getenv(variable);
  return split_words(value != nullptr ? value : "", Quoting::nvcc, variable);
}

Words sources_of(const Options& options) {
  Words sources;
  std::ranges::copy_if(options.inputs, std::back_inserter(sources), [&](const std::string& input) {
    return language_of(options, input) != Language::none;
  });
  return sources;
}

void check_files(const Options& options) {
  const auto is_file = [](const std::string& input) { return !input.starts_with('-'); };
  if (std::ranges::none_of(options.inputs, is_file))
    throw usage_error("no input files; --help lists the flags");
  for (const std::string& input : options.inputs) {
    std::error_code ignored;
    if (is_file(input) && !options.dry_run && !std::filesystem::exists(input, ignored))
      throw usage_error(input + " does not exist");
    if (std::filesystem::equivalent(input, options.output, ignored))
      throw usage_error(input + " is both an input and the output; give -o another name");
  }
  if (options.goal == Goal::object && !options.output.empty() && sources_of(options).size() > 1)
    throw usage_error("-c with -o takes one source; leave out -o, or compile them one by one");
}

/// The inputs, with an object in the place of each source.
Words compile_inputs(const Toolchain& toolchain, Scratch& scratch) {
  Words inputs = toolchain.options().inputs;
  for (std::string& input : inputs) {
    if (language_of(toolchain.options(), input) == Language::none) continue;
    const Path object = scratch.file(Path{input}.stem().string() + ".o");
    compile(toolchain, input, object, scratch);
    input = object;
  }
  return inputs;
}

Words objects_of(const Toolchain& toolchain, Scratch& scratch) {
  Words objects = compile_inputs(toolchain, scratch);
  std::erase_if(objects, [](const std::string& input) { return input.starts_with('-'); });
  return objects;
}

Path output_or(const Options& options, const Path& name) {
  return options.output.empty() ? options.output_folder / name : Path{options.output};
}

void build(const Options& options) {
  check_files(options);
  const Toolchain toolchain{options};
  Process::dry = options.dry_run;
  Scratch scratch{options.keep && !options.dry_run};

  if (options.goal == Goal::object) {
    for (const std::string& source : sources_of(options))
      compile(toolchain, source,
              options.output.empty() ? default_object(options, source) : Path{options.output}, scratch);
  } else if (options.goal == Goal::device_link) {
    // The host's linker joins device code too, so this object is empty.
    const Path object = output_or(options, "a_dlink.o");
    run_to_make(object, toolchain.compile_plain(true) + Words{"-w", "-c", "/dev/null", "-o", object});
  } else if (options.goal == Goal::archive) {
    const Words objects = objects_of(toolchain, scratch);
    const Path archive = output_or(options, "a.a");
    if (!options.dry_run) std::filesystem::remove(archive);
    run_to_make(archive, Words{options.archiver, "qcs", archive} + objects);
  } else if (options.goal == Goal::partial_link) {
    const Path object = output_or(options, "a.out");
    run_to_make(object, Words{"ld", "-r", "-o", object} + objects_of(toolchain, scratch));
  } else if (options.goal == Goal::program) {
    const Path program = output_or(options, "a.out");
    run_to_make(program, toolchain.link(compile_inputs(toolchain, scratch)) + Words{"-o", program});
  } else {
    for (const std::string& source : sources_of(options)) preprocess(toolchain, source);
  }
}

}  // namespace
}  // namespace isogrid::cc

int main(int count, char** arguments) {
  using namespace isogrid::cc;
  defer_interruptions();
  int status = 1;
  try {
    const Options options =
        parse_options(words_in("NVCC_PREPEND_FLAGS") + Words(arguments + 1, arguments + count) +
                      words_in("NVCC_APPEND_FLAGS"));
    Process::verbose = options.verbose;
    if (options.goal == Goal::version || options.goal == Goal::help)
      std::cout << (options.goal == Goal::version ? version : help);
    else if (options.goal == Goal::architectures)
      list_architectures(options);
    else
      build(options);
    if (options.goal == Goal::program && options.run)
      replace_this_process(Words{std::filesystem::absolute(output_or(options, "a.out"))} +
                           options.run_arguments);
    status = 0;
  } catch (const Refusal& refusal) {
    if (*refusal.what() != '\0') std::cerr << refusal.what() << '\n';
  } catch (const std::exception& failure) {
    std::cerr << "isogrid-cc: error: " << failure.what() << '\n';
  }
  end_if_interrupted();
  return status;
}
