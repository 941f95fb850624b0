#pragma once

// The files that a build reads and writes. All of these throw Refusal if they fail.

#include <exception>
#include <filesystem>
#include <string>
#include <string_view>

namespace isogrid::cc {

using Path = std::filesystem::path;

std::string read_file(const Path& path);
void write_file(const Path& path, std::string_view content);

/// A folder for the files in between, which goes with all that is in it.
class Scratch {
 public:
  explicit Scratch(bool keep);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  /// A name that has not been given out before.
  Path file(std::string_view ending);

 private:
  Path folder_;
  int files_ = 0;
  bool keep_;
};

/// Guards a file while a step writes it. If the step throws, the file is removed: `make` would take a
/// cut-off one for up to date.
class RemoveOnFailure {
 public:
  explicit RemoveOnFailure(Path file) : file_(std::move(file)) {}
  RemoveOnFailure(const RemoveOnFailure&) = delete;
  RemoveOnFailure& operator=(const RemoveOnFailure&) = delete;
  ~RemoveOnFailure();

 private:
  Path file_;
  int exceptions_at_start_ = std::uncaught_exceptions();
};

}  // namespace isogrid::cc
