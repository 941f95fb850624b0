#pragma once

// A process that has had an error ends with exit code 66, however it asks to end.

namespace isogrid::check {

/// This process has had an error; a child that it forks has not. `print_summary` is for an end by `_exit`,
/// and so may run in a signal's handler.
void fail_process(void (*print_summary)());

void exit_if_failed();

}  // namespace isogrid::check
