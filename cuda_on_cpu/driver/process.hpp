#pragma once

// Running other programs. All of these throw Refusal if they fail.

#include <sys/types.h>

#include <string>
#include <vector>

#include "files.hpp"

namespace isogrid::cc {

using Words = std::vector<std::string>;

inline Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Words& operator+=(Words& first, const Words& second) { return first = std::move(first) + second; }

/// A tool that runs beside this program.
class Process {
 public:
  /// With `log`, its messages go to that file, and are printed only if it fails.
  explicit Process(const Words& command, Path log = {}, const Path& output = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void finish();

  /// In place of `finish`, for a tool that may fail. It prints nothing.
  bool succeeds();
  std::string messages() const;

  static inline bool verbose = false;  ///< Prints each command.
  static inline bool dry = false;      ///< Prints each command, and runs none.

 private:
  pid_t id_ = 0;
  std::string name_;
  Path log_;
};

inline void run(const Words& command) { Process{command}.finish(); }

/// What the tool prints.
std::string output_of(const Words& command);

/// Runs a tool that writes `output`, which is gone if the tool fails.
void run_to_make(const Path& output, const Words& command);

/// Runs a program in place of this one, whose exit status it then gives.
void replace_this_process(const Words& command);

/// From now on, Ctrl-C and the like stop the running tools and make `Process` throw, so that destructors
/// remove the files in between.
void defer_interruptions();

/// Ends the program by the signal that was deferred, if there was one.
void end_if_interrupted();

}  // namespace isogrid::cc
