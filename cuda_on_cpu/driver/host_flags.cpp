#include "host_flags.hpp"

#include <algorithm>
#include <sstream>

namespace isogrid::cc {
namespace {

/// clang 18 changed the symbols of some templates, and g++ 12 has the older ones.
constexpr const char* older_symbols = "-fclang-abi-compat=17";

bool starts_with_any(std::string_view flag, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view start) { return flag.starts_with(start); });
}

bool is_known_to_both(std::string_view flag) {
  return starts_with_any(
      flag, {"-W", "-g", "-w", "-D", "-I", "-fPIC", "-fPIE", "-fpic", "-pthread", "-fvisibility"});
}

/// What clang's driver says of the flags.
std::string complaints(const std::string& clang, const Words& flags) {
  Scratch scratch{false};
  Process trial{Words{clang, "-fdriver-only", "-w"} + flags +
                    Words{"-x", "c++", "-c", "/dev/null", "-o", scratch.file("o")},
                scratch.file("log")};
  return trial.succeeds() ? "" : trial.messages();
}

}  // namespace

Words flags_for_clang(const std::string& clang, Words host_flags) {
  // nvcc shows its host compiler no device code, so a build that is clean there may have warnings here. And
  // g++'s linker could not read clang's intermediate code.
  std::erase_if(host_flags, [](const std::string& flag) {
    return starts_with_any(flag, {"-Werror", "-pedantic-errors", "-flto"});
  });
  if (std::ranges::all_of(host_flags, is_known_to_both)) return host_flags;
  const std::string said = complaints(clang, host_flags);
  std::erase_if(host_flags, [&](const std::string& flag) {
    return said.find("unknown argument: '" + flag + "'") != std::string::npos ||
           said.find("unknown argument '" + flag + "'") != std::string::npos ||
           said.find("unsupported option '" + flag + "'") != std::string::npos;
  });
  return host_flags;
}

Words flags_to_fit_gcc(const std::string& gcc) {
  const std::string library = output_of({gcc, "-print-libgcc-file-name"});
  return {"--gcc-install-dir=" + Path{library}.parent_path().string(), older_symbols};
}

Words flags_to_fit_clang(const Words& command) {
  Scratch scratch{false};
  const Path macros = scratch.file("txt");
  Process asked{command + Words{"-v", "-w", "-dM", "-E", "-x", "c++", "/dev/null"}, scratch.file("log"),
                macros};
  if (Process::dry || !asked.succeeds()) return {};  // Its first real command will say what is wrong.

  Words flags;
  std::istringstream lines{asked.messages()};
  for (std::string line; std::getline(lines, line);)
    if (line.starts_with(" /") && line.find("/c++/") != std::string::npos)
      flags += {"-stdlib++-isystem", line.substr(1)};
  const std::string defined = read_file(macros), version = "__clang_major__ ";
  const std::size_t at = defined.find(version);
  if (at != std::string::npos && std::stoi(defined.substr(at + version.size())) < 18)
    flags += {older_symbols};
  return flags;
}

bool stays_on_host(std::string_view flag) {
  return starts_with_any(
      flag,
      {"-ffast-math", "-funsafe-math", "-ffinite-math", "-fassociative-math", "-freciprocal-math",
       "-fno-signed-zeros", "-fno-honor-", "-fapprox-func", "-ffp-", "-fdenormal-fp-math", "-frounding-math",
       "-ftrapping-math", "-fmath-errno", "-fcx-", "-fexcess-precision", "-ftrapv", "-mfpmath", "-mrecip"});
}

}  // namespace isogrid::cc
