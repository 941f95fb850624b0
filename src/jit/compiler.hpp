#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace isogrid::detail {

/// The library holds the text of its headers, since a program may run where they are not installed.
struct EmbeddedHeader {
  const char *name, *text;
};

std::span<const EmbeddedHeader> embedded_headers();
std::string_view digest_of_embedded_headers();

/// Turns a source that includes those headers into code to load.
struct Compiler {
  /// All but the source and the headers that the code depends on.
  std::string identity;
  /// Throws DeviceError, with the compiler's messages.
  std::function<std::string(const std::string& source)> compile;
};

/// Gives a cubin for that compute capability, such as 90. `driver` is the major version of CUDA that is to
/// load it. Throws DeviceError if there is no such NVRTC.
Compiler nvrtc_compiler(int capability, int driver);

/// Has NVRTC looked for in a folder, before the system's. It has no effect once one has been found.
void look_for_nvrtc_in(std::string folder);

/// Gives a shared library for this processor.
Compiler host_compiler();

/// From the disk cache, or else compiled and put there.
std::string code_for(const Compiler& compiler, const std::string& source);

/// What this process has done so far.
struct CompilerCounts {
  long compiled, found_on_disk;
};

CompilerCounts compiler_counts();

}  // namespace isogrid::detail
