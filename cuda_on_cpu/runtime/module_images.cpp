#include "runtime/module_images.hpp"

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <charconv>
#include <cstdio>
#include <cstring>

#include "core/text.hpp"
#include "runtime/calls.hpp"

namespace isogrid::cc::runtime {
namespace {

/// Two hexadecimal digits for each byte follow it.
constexpr std::string_view title = "// A module for isogrid-cc's emulated device, in place of PTX.\n";

[[noreturn]] void refuse_image(const char* reason) {
  std::fprintf(stderr, "isogrid: cannot load a module: %s\n", reason);
  refuse(cudaErrorInvalidKernelImage);
}

std::string decoded(std::string_view digits) {
  std::string bytes;
  for (const char* pair = digits.begin(); digits.end() - pair >= 2; pair += 2) {
    unsigned char byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) break;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

/// A linker puts the table of sections last.
std::size_t bytes_of_library(const char* image, std::size_t most_bytes) {
  Elf64_Ehdr header{};
  if (most_bytes >= sizeof header && std::strncmp(image, ELFMAG, SELFMAG) == 0)
    std::memcpy(&header, image, sizeof header);
  if (header.e_type != ET_DYN || header.e_machine == EM_CUDA)
    refuse_image(
        "isogrid-cc does not support PTX, cubins or fat binaries from NVIDIA's compilers; build the CUDA "
        "source with isogrid-cc -fatbin, or with NVRTC");
  const std::size_t bytes = header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize;
  if (bytes > most_bytes) refuse_image("its image is cut off");
  return bytes;
}

}  // namespace

std::string image_as_text(std::string_view library) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text{title};
  for (const unsigned char byte : library) text += {digits[byte / 16], digits[byte % 16]};
  return text + '\n';
}

std::string library_in(const char* image, std::size_t most_bytes) {
  if (most_bytes < title.size() || std::strncmp(image, title.data(), title.size()) != 0)
    return {image, bytes_of_library(image, most_bytes)};
  const std::string library = decoded({image + title.size(), strnlen(image, most_bytes) - title.size()});
  return library.substr(0, bytes_of_library(library.c_str(), library.size()));
}

// The path has the process's number, so that a debugger and the checker's symbolizer can read the file too.
LoadedLibrary::LoadedLibrary(std::string_view bytes)
    : file_(memfd_create("isogrid module", MFD_CLOEXEC)),
      path_(detail::text("/proc/", getpid(), "/fd/", file_)) {
  const bool is_written =
      file_ >= 0 && std::cmp_equal(write(file_, bytes.data(), bytes.size()), bytes.size());
  if (is_written) handle_ = dlopen(path_.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ != nullptr) return;
  const char* const reason = is_written ? dlerror() : std::strerror(errno);
  close(file_);
  refuse_image(reason);
}

LoadedLibrary::~LoadedLibrary() {
  dlclose(handle_);
  // The loader knows a library by its path, so that of one which it keeps must not come up again.
  if (dlopen(path_.c_str(), RTLD_LAZY | RTLD_NOLOAD) == nullptr) close(file_);
}

void* LoadedLibrary::symbol(const char* name) const { return dlsym(handle_, name); }

}  // namespace isogrid::cc::runtime
