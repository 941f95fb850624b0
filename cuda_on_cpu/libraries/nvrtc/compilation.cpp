#include "libraries/nvrtc/compilation.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <iomanip>
#include <stdexcept>

#include "core/text.hpp"
#include "driver/process.hpp"
#include "engine/ordering.hpp"
#include "runtime/module_images.hpp"
#include "runtime/modules.hpp"

namespace isogrid::cc::nvrtc {
namespace {

namespace fs = std::filesystem;
using detail::text;

struct InvalidOption : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Whether it is one of these names, which have a space between them, with one dash or two.
bool is_among(std::string_view name, std::string_view names) {
  name.remove_prefix(std::min(name.find_first_not_of('-'), name.size()));
  return text(' ', names, ' ').find(text(' ', name, ' ')) != std::string::npos;
}

std::string_view trimmed(std::string_view word) {
  word.remove_prefix(std::min(word.find_first_not_of(' '), word.size()));
  return word.substr(0, word.find_last_not_of(' ') + 1);
}

/// What the options come to. Macros go into the source, since isogrid-cc would split their values at commas.
struct Request {
  Words flags;
  std::string preamble;

  void define(std::string definition) {
    if (definition.find('=') == std::string::npos) definition += "=1";
    definition[definition.find('=')] = ' ';
    preamble +=
        text("#undef ", definition.substr(0, definition.find_first_of(" (")), "\n#define ", definition, '\n');
  }

  void add(std::string_view name, const std::string& value) {
    constexpr std::string_view as_for_nvcc =
        "arch gpu-architecture std fmad G device-debug lineinfo generate-line-info w disable-warnings";
    constexpr std::string_view without_effect =
        "default-device device-as-default-execution-space use_fast_math ftz prec-div prec-sqrt maxrregcount "
        "restrict "
        "dc device-c dw device-w rdc relocatable-device-code ewp extensible-whole-program dopt Ofc "
        "Ofast-compile "
        "extra-device-vectorization modify-stack-limit Xptxas ptxas-options builtin-move-forward "
        "builtin-initializer-list "
        "device-int128 device-float128 opt-info optimization-info err-no display-error-number no-err-no "
        "no-display-error-number diag-error diag-suppress diag-warn brief-diag brief-diagnostics time "
        "split-compile "
        "Werror warning-as-error minimal no-cache frandom-seed no-source-include device-stack-protector "
        "pch create-pch use-pch pch-dir pch-verbose pch-messages instantiate-templates-in-pch "
        "Wno-deprecated-gpu-targets";
    if (is_among(name, "D define-macro"))
      define(value);
    else if (is_among(name, "U undefine-macro"))
      preamble += text("#undef ", value, '\n');
    else if (is_among(name, "I include-path"))
      flags += {"-I", value};
    else if (is_among(name, "include pre-include"))
      preamble += text("#include ", std::quoted(value), '\n');
    else if (is_among(name, as_for_nvcc))
      flags.push_back(text(name, value.empty() ? "" : "=", value));
    else if (!is_among(name, without_effect))
      throw InvalidOption{text("nvrtc: error: isogrid-cc does not support the option ", name, '\n')};
  }
};

Request request_of(std::span<const char* const> options) {
  constexpr std::string_view with_value =
      "D define-macro U undefine-macro I include-path include pre-include arch gpu-architecture std Xptxas "
      "ptxas-options maxrregcount diag-suppress";
  Request request;
  for (std::size_t i = 0; i < options.size(); ++i) {
    const std::string_view option = trimmed(options[i]);
    if (option.empty()) continue;
    if (!option.starts_with('-')) throw InvalidOption{text("nvrtc: error: ", option, " is no option\n")};
    const bool is_letter = option.starts_with("-D") || option.starts_with("-U") || option.starts_with("-I");
    const std::string_view name = option.substr(0, is_letter ? 2 : option.find_first_of("= "));
    std::string_view value = trimmed(option.substr(name.size()));
    if (value.starts_with('=')) value.remove_prefix(1);
    if (value.empty() && is_among(name, with_value) && i + 1 < options.size()) value = options[++i];
    request.add(name, std::string{value});
  }
  return request;
}

/// NVRTC has no system headers, so sources declare these types themselves, and not as the system does.
std::string with_the_systems_integers(std::string source) {
  // The line's length stays, for the columns of errors.
  const auto drop_a_long = [&](const std::string& spelling) {
    for (std::size_t at = source.find(spelling); at != std::string::npos; at = source.find(spelling, at))
      source.replace(at + spelling.find("long long"), 4, "    ");
  };
  for (const char* name : {"int64_t", "uint64_t", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t", "ulong"}) {
    for (const char* type : {"long long ", "long long int "}) drop_a_long(text(type, name, ';'));
    for (const char* sign : {"", "signed ", "unsigned "})
      drop_a_long(text("using ", name, " = ", sign, "long long"));
  }
  return source;
}

/// Told that it is under NVRTC, CCCL would declare the standard library's types anew.
bool uses_cccl(const Sources& sources) {
  const auto includes_it = [](const std::string& source) {
    return std::ranges::any_of(std::array{"<cuda/", "<cub/", "<thrust/", "\"cuda/", "\"cub/"},
                               [&](const char* folder) { return source.find(folder) != std::string::npos; });
  };
  return includes_it(sources.text) ||
         std::ranges::any_of(sources.headers, [&](const auto& header) { return includes_it(header.second); });
}

std::string alias_of(std::size_t expression) { return text(runtime::prefix_of_aliases, expression); }

std::string named(const std::string& name, const std::string& source) {
  return text("#line 1 ", std::quoted(name), '\n', with_the_systems_integers(source), '\n');
}

/// NVRTC has `assert` built in. All is device code there, so the host's side gets `__CUDA_ARCH__` too.
std::string main_file(const Sources& sources, const Request& request) {
  std::string whole = text(
      "#include <assert.h>\n"
      "#ifndef __CUDA_ARCH__\n#define __CUDA_ARCH__ __CUDA_ARCH_LIST__\n#endif\n",
      uses_cccl(sources) ? "" : "#define __CUDACC_RTC__ 1\n", request.preamble,
      named(sources.name, sources.text));
  for (std::size_t i = 0; i < sources.expressions.size(); ++i)
    whole += named("name expression", text("extern \"C\" const void* const ", alias_of(i),
                                           " = (const void*)(", sources.expressions[i], ");"));
  return whole;
}

/// NVRTC lacks the system's headers, so programs bring stand-ins, which CUDA's headers here must not find.
bool is_the_systems(std::string_view name) {
  return is_among(
      name,
      "assert.h float.h limits.h math.h stddef.h stdint.h stdio.h stdlib.h string.h time.h cassert "
      "cfloat climits cmath cstddef cstdint cstdio cstdlib cstring initializer_list limits new "
      "type_traits utility");
}

/// Gives the folder to search. It lies deep enough for names that start with "../" to stay in the scratch
/// folder.
Path write_headers(const Sources& sources, const Path& root) {
  const Path folder = root / "a/b/c/d/e/f";
  fs::create_directories(folder);
  for (const auto& [name, source] : sources.headers) {
    if (is_the_systems(name)) continue;
    const Path file = (folder / name).lexically_normal();
    if (!file.string().starts_with(root.string() + '/'))
      throw InvalidOption{text("nvrtc: error: isogrid-cc does not support a header with the name ", name,
                               "; give it a relative one\n")};
    fs::create_directories(file.parent_path());
    write_file(file, named(name, source));
  }
  return folder;
}

/// What has a symbol goes by that, as under NVRTC.
std::vector<std::string> lowered_names(const std::string& library, std::size_t count) {
  std::vector<std::string> names;
  if (count == 0) return names;
  const runtime::LoadedLibrary loaded{library};
  for (std::size_t i = 0; i < count; ++i) {
    const void* const address = *static_cast<const void* const*>(loaded.symbol(alias_of(i).c_str()));
    Dl_info info{};
    names.emplace_back(dladdr(address, &info) != 0 && info.dli_saddr == address && info.dli_sname != nullptr
                           ? info.dli_sname
                           : alias_of(i));
  }
  return names;
}

Compilation run_compiler(const Sources& sources, const Request& request) {
  Scratch scratch{false};
  const Path source = scratch.file("cu"), library = scratch.file("so");
  write_file(source, main_file(sources, request));
  const Path toolkit = fs::canonical(runtime::path_of_the_runtime()).parent_path().parent_path();
  Words command{toolkit / "bin/nvcc", "-cubin", "-I",
                write_headers(sources, fs::absolute(scratch.file("headers")).lexically_normal())};
  command += request.flags + Words{"-Xcompiler", "-iquote.", source, "-o", library};
  if (detail::engine::observer().checks()) command += {"--check"};

  Process compiler{command, scratch.file("log")};
  const bool succeeded = compiler.succeeds() && fs::exists(library);
  Compilation made{succeeded ? NVRTC_SUCCESS : NVRTC_ERROR_COMPILATION, compiler.messages()};
  if (!succeeded) return made;
  made.library = read_file(library);
  if (runtime::answer_aside([&] {
        made.lowered_names = lowered_names(made.library, sources.expressions.size());
      }) != cudaSuccess)
    made.result = NVRTC_ERROR_COMPILATION;
  return made;
}

}  // namespace

Compilation compile(const Sources& sources, std::span<const char* const> options) {
  try {
    return run_compiler(sources, request_of(options));
  } catch (const InvalidOption& mistake) {
    return {NVRTC_ERROR_INVALID_OPTION, mistake.what()};
  } catch (const std::exception& failure) {
    return {NVRTC_ERROR_INTERNAL_ERROR, text(failure.what(), '\n')};
  }
}

}  // namespace isogrid::cc::nvrtc
