#pragma once

// The checker's door to GoogleTest, in programs that have it. They need no code for this.

namespace isogrid::check {

/// Null outside a test, and in a program without GoogleTest.
const void* running_test();

/// Only while a test runs.
void fail_running_test(const char* file, int line, const char* message);

}  // namespace isogrid::check
