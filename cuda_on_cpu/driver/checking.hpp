#pragma once

// What --check adds to a build.

#include "process.hpp"

namespace isogrid::cc {

/// For preprocessing and compiling, but not for linking: the checker stands in for the sanitizers' libraries.
Words instrumenting_flags(bool clang);

/// For preprocessing alone.
Words prelude_flags();

/// Puts unused bytes on both sides of each variable of an object file, so that an access that misses one does
/// not hit the next.
void prepare_for_checker(const Path& object);

/// clang tells no sanitizer how aligned a struct must be when it copies one, though its intermediate code
/// says so. This makes each such copy in that code a call that tells the checker.
std::string with_alignment_of_copies(const std::string& code);

}  // namespace isogrid::cc
