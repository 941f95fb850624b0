#include "host_flags.hpp"

#include <algorithm>

namespace isogrid::cc {
namespace {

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

bool stays_on_host(std::string_view flag) {
  return starts_with_any(
      flag,
      {"-ffast-math", "-funsafe-math", "-ffinite-math", "-fassociative-math", "-freciprocal-math",
       "-fno-signed-zeros", "-fno-honor-", "-fapprox-func", "-ffp-", "-fdenormal-fp-math", "-frounding-math",
       "-ftrapping-math", "-fmath-errno", "-fcx-", "-fexcess-precision", "-ftrapv", "-mfpmath", "-mrecip"});
}

}  // namespace isogrid::cc
