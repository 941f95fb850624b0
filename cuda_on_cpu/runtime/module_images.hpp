#pragma once

// A module's image is a shared library of the host's, which isogrid-cc has built from CUDA source. Where a
// program expects PTX, and so a string, it gets that library as text.

#include <string>
#include <string_view>

namespace isogrid::cc::runtime {

std::string image_as_text(std::string_view library);

/// The library in an image of either form, whose size is `most_bytes` at most. Refuses anything else, and
/// says why.
std::string library_in(const char* image, std::size_t most_bytes);

/// A shared library that is loaded from memory. Each is an instance of its own.
class LoadedLibrary {
 public:
  /// It runs the library's initializers, so the caller must not have a turn. Nor may the destructor's.
  explicit LoadedLibrary(std::string_view bytes);
  LoadedLibrary(const LoadedLibrary&) = delete;
  LoadedLibrary& operator=(const LoadedLibrary&) = delete;
  ~LoadedLibrary();

  /// Null if there is none.
  void* symbol(const char* name) const;

 private:
  int file_;
  std::string path_;
  void* handle_ = nullptr;
};

}  // namespace isogrid::cc::runtime
