#include "flags.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "refusal.hpp"

namespace isogrid::cc {
namespace {

using enum Flag::Value;
using Text = const std::string&;

constexpr int emulated_architecture = 90;

bool is_true(Text value) {
  if (value != "true" && value != "false") throw usage_error("'" + value + "' is neither true nor false");
  return value == "true";
}

/// From "sm_90a", "native" or "arch=compute_80,code=sm_86". The first name is the one that sets
/// __CUDA_ARCH__.
void add_architecture(Options& options, Text value) {
  int number = emulated_architecture;
  if (value != "native" && value != "all" && value != "all-major") {
    const std::size_t start = value.find("arch=");
    const std::size_t digits = value.find('_', start == std::string::npos ? 0 : start) + 1;
    if (digits == 0 ||
        std::from_chars(&value[digits], value.data() + value.size(), number).ec != std::errc{} ||
        number < 10 || number > 999)
      throw usage_error("'" + value +
                        "' names no architecture; write one such as sm_90, compute_80 or native");
  }
  options.architectures.insert(number);
}

void set_standard(Options& options, Text value) {
  const bool too_old = value.ends_with("++98") || value.ends_with("++03") || value.ends_with("++11") ||
                       value.ends_with("++0x");
  options.standard = too_old ? value.substr(0, value.size() - 2) + "14" : value;
}

void add_host_flags(Options& options, Text value) {
  for (Text flag : split_words(value, Quoting::shell, "-Xcompiler")) {
    if (flag.starts_with("-O"))
      options.optimization = flag;
    else if (flag.starts_with("-std=") && flag.find("++") != std::string::npos)
      set_standard(options, flag.substr(5));
    else
      options.host_flags.push_back(flag);
    options.debug = options.debug || flag == "-g";
  }
}

void add_linker_flags(Options& options, Text value) {
  for (Text flag : split_words(value, Quoting::shell, "-Xlinker")) options.inputs.push_back("-Wl," + flag);
}

/// The host compiler's -march and its like start with the same letter as nvcc's -m 64.
void add_machine_flag(Options& options, Text value) {
  if (value != "64") options.host_flags.push_back("-m" + value);
}

void set_simd(Options& options, Text value) {
  constexpr std::array names{"none", "portable", "avx2", "avx512"};
  const auto* const found = std::ranges::find(names, value);
  if (found == names.end())
    throw usage_error("--simd is '" + value + "'; give avx512, avx2, portable or none");
  options.simd = static_cast<compiler::Simd>(found - names.begin());
}

void refuse_to_write_linker_script(Options&, Text value) {
  if (value == "gen-lcs")
    throw usage_error("there is no GPU code to write a linker script for; leave out -hls");
}

template <Goal goal>
void aim_at(Options& options, Text) {
  options.goal = goal;
}

template <bool Options::* member>
void turn_on(Options& options, Text) {
  options.*member = true;
}

template <std::string Options::* member>
void set(Options& options, Text value) {
  options.*member = value;
}

void ignore(Options&, Text) {}

// clang-format off
constexpr std::array flags = std::to_array<Flag>({
  {"-c --compile", none, aim_at<Goal::object>},
  {"-dw --device-w", none, aim_at<Goal::object>},
  {"-dc --device-c", none, [](Options& o, Text) { o.goal = Goal::object, o.relocatable = true; }},
  {"-dlink --device-link", none, aim_at<Goal::device_link>},
  {"-lib --lib", none, aim_at<Goal::archive>},
  {"-link --link", none, aim_at<Goal::program>},
  {"-r --relocatable-link", none, aim_at<Goal::partial_link>},
  {"-E --preprocess", none, aim_at<Goal::preprocessed>},
  {"-arch-ls --list-gpu-arch", none, [](Options& o, Text) { o.goal = Goal::architectures, o.list_virtual = true; }},
  {"-code-ls --list-gpu-code", none, [](Options& o, Text) { o.goal = Goal::architectures, o.list_real = true; }},
  {"-V --version", none, aim_at<Goal::version>},
  {"-h --help", none, aim_at<Goal::help>},
  {"-run --run", none, turn_on<&Options::run>},
  {"-run-args --run-args", list, [](Options& o, Text v) { o.run_arguments.push_back(v); }},
  {"-o --output-file", one, set<&Options::output>},
  {"-odir --output-directory", one, set<&Options::output_folder>},
  {"-x --x", one, set<&Options::language>},
  {"-ccbin --compiler-bindir", one, set<&Options::host_compiler>},
  {"-arbin --archiver-binary", one, set<&Options::archiver>},
  {"-dryrun --dryrun", none, turn_on<&Options::dry_run>},
  {"-v --verbose", none, turn_on<&Options::verbose>},
  {"-keep --keep -save-temps --save-temps", none, turn_on<&Options::keep>},

  {"-I --include-path", list, [](Options& o, Text v) { o.preprocessor_flags += {"-I", v}; }},
  {"-isystem --system-include", list, [](Options& o, Text v) { o.preprocessor_flags += {"-isystem", v}; }},
  {"-include --pre-include", list, [](Options& o, Text v) { o.preprocessor_flags += {"-include", v}; }},
  {"-D --define-macro", list, [](Options& o, Text v) { o.preprocessor_flags += {"-D", v}; }},
  {"-U --undefine-macro", list, [](Options& o, Text v) { o.preprocessor_flags += {"-U", v}; }},

  {"-M --generate-dependencies", none, [](Options& o, Text) { o.goal = Goal::dependencies, o.dependency_mode = "-M"; }},
  {"-MM --generate-nonsystem-dependencies", none,
   [](Options& o, Text) { o.goal = Goal::dependencies, o.dependency_mode = "-MM"; }},
  {"-MD --generate-dependencies-with-compile", none, [](Options& o, Text) { o.dependency_mode = "-MD"; }},
  {"-MMD --generate-nonsystem-dependencies-with-compile", none, [](Options& o, Text) { o.dependency_mode = "-MMD"; }},
  {"-MF --dependency-output", one, set<&Options::dependency_file>},
  {"-MT --dependency-target-name", one, [](Options& o, Text v) { o.dependency_targets.push_back(v); }},
  {"-MP --generate-dependency-targets", none, [](Options& o, Text) { o.dependency_flags += {"-MP"}; }},

  {"-std --std", one, set_standard},
  {"-O --optimize", one, [](Options& o, Text v) { o.optimization = "-O" + v; }},
  {"-g --debug", none, [](Options& o, Text) { add_host_flags(o, "-g"); }},
  {"-G --device-debug", none, [](Options& o, Text) { add_host_flags(o, "-g"), o.device_debug = true; }},
  {"-lineinfo --generate-line-info", none, [](Options& o, Text) { o.host_flags.insert(o.host_flags.begin(), "-g1"); }},
  {"-w --disable-warnings", none, [](Options& o, Text) { add_host_flags(o, "-w"); }},
  {"-pg --profile", none, [](Options& o, Text) { add_host_flags(o, "-pg"); }},
  {"-noeh --no-exceptions", none, [](Options& o, Text) { add_host_flags(o, "-fno-exceptions"); }},
  {"-m --machine", one, add_machine_flag},
  {"-ftemplate-depth --ftemplate-depth", one, [](Options& o, Text v) { add_host_flags(o, "-ftemplate-depth=" + v); }},
  {"-frandom-seed --frandom-seed", one, [](Options& o, Text v) { o.host_flags.push_back("-frandom-seed=" + v); }},
  {"-Xcompiler --compiler-options", list, add_host_flags},

  {"-arch --gpu-architecture -gencode --generate-code", one, add_architecture},
  {"-rdc --relocatable-device-code", one, [](Options& o, Text v) { o.relocatable = is_true(v); }},
  {"-fmad --fmad", one, [](Options& o, Text v) { o.fused_multiply_add = is_true(v); }},
  {"-default-stream --default-stream", one, [](Options& o, Text v) { o.per_thread_stream = v == "per-thread"; }},
  {"--check", none, turn_on<&Options::check>},
  {"--lock-step", none, turn_on<&Options::lock_step>},
  {"--simd", one, set_simd},
  {"--explain-kernels", none, turn_on<&Options::explain_kernels>},

  {"-l --library", list, [](Options& o, Text v) { o.inputs.push_back("-l" + v); }},
  {"-L --library-path", list, [](Options& o, Text v) { o.inputs.push_back("-L" + v); }},
  {"-Xlinker --linker-options", list, add_linker_flags},
  {"-shared --shared", none, [](Options& o, Text) { o.inputs.emplace_back("-shared"); }},
  {"-cudart --cudart", one, [](Options& o, Text v) { o.link_runtime = v != "none"; }},

  {"-ptx --ptx", none, [](Options& o, Text) { o.module_ending = "ptx"; }},
  {"-cubin --cubin", none, [](Options& o, Text) { o.module_ending = "cubin"; }},
  {"-fatbin --fatbin", none, [](Options& o, Text) { o.module_ending = "fatbin"; }},
  {"-optix-ir --optix-ir -ltoir --ltoir -cuda --cuda", none,
   [](Options&, Text) { throw usage_error("there is no GPU code to write (-optix-ir, -ltoir, -cuda); use -c, or nvcc"); }},
  {"-hls --host-linker-script", one, refuse_to_write_linker_script},
  {"-clean --clean-targets", none,
   [](Options&, Text) { throw usage_error("-clean is not supported; remove the outputs with rm or your build tool"); }},

  // These tune a GPU's code or nvcc's own work, concern other systems, or allow what is always allowed here.
  {"-use_fast_math --use_fast_math -expt-relaxed-constexpr --expt-relaxed-constexpr -extended-lambda --extended-lambda "
   "-expt-extended-lambda --expt-extended-lambda -forward-unknown-to-host-compiler --forward-unknown-to-host-compiler "
   "-forward-unknown-to-host-linker --forward-unknown-to-host-linker -forward-unknown-opts --forward-unknown-opts "
   "-m64 --m64 -allow-unsupported-compiler --allow-unsupported-compiler -restrict --restrict -dlto --dlink-time-opt "
   "-Wno-deprecated-gpu-targets --Wno-deprecated-gpu-targets -res-usage --resource-usage -src-in-ptx --source-in-ptx "
   "-extra-device-vectorization --extra-device-vectorization -err-no --display-error-number -no-compress --no-compress "
   "-Wext-lambda-captures-this --Wext-lambda-captures-this -Wreorder --Wreorder -Wdefault-stream-launch "
   "--Wdefault-stream-launch -Wmissing-launch-bounds --Wmissing-launch-bounds --Wno-deprecated-declarations "
   "-nodlink --no-device-link -use-local-env --use-local-env -objtemp --objdir-as-tempdir "
   "-keep-device-functions --keep-device-functions -lto --lto -gen-opt-lto --gen-opt-lto "
   "-nohdinitlist --no-host-device-initializer-list -nohdmoveforward --no-host-device-move-forward "
   "-force-cl-env-setup --force-cl-env-setup -noprof --dont-use-profile -fdevice-syntax-only --fdevice-syntax-only "
   "--no-align-double -ewp --extensible-whole-program -astoolspatch --compile-as-tools-patch "
   "-no-err-no --no-display-error-number -aug-hls --augment-host-linker-script -reloc-ptx --relocatable-ptx "
   "-jobserver --jobserver", none, ignore},
  {"-code --gpu-code -Xptxas --ptxas-options -Xnvlink --nvlink-options -Xcudafe -Xfatbin -Xcicc -Xarchive "
   "--archive-options -maxrregcount --maxrregcount -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -t --threads "
   "-split-compile --split-compile -Werror --Werror -diag-suppress --diag-suppress -diag-error --diag-error -diag-warn "
   "--diag-warn -keep-dir --keep-dir -cudadevrt --cudadevrt -dopt --dopt -compress-mode --compress-mode "
   "-static-global-template-stub --static-global-template-stub -device-entity-has-hidden-visibility "
   "--device-entity-has-hidden-visibility -ftemplate-backtrace-limit --ftemplate-backtrace-limit "
   "-target-dir --target-directory -Ofc --Ofast-compile -ldir --libdevice-directory -opt-info --optimization-info "
   "-split-compile-extended --split-compile-extended -time --time -fdevice-time-trace --fdevice-time-trace "
   "-idp --input-drive-prefix -ddp --dependency-drive-prefix -dp --drive-prefix -qpp-config --qpp-config -e --entries "
   "-brief-diag --brief-diagnostics -jtd --jump-table-density -device-stack-protector --device-stack-protector "
   "-sanitize --sanitize", one, ignore},
});
// clang-format on

}  // namespace

std::span<const Flag> known_flags() { return flags; }

}  // namespace isogrid::cc
