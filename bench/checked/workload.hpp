#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "workloads/kernels/workload.hpp"

/// `tree_checked` and `matmul_checked`: the cooperative kernels under a race checker, at sizes that suit
/// one.
namespace bench::kernels {

inline Tree& small_tree() {
  static Tree data(1 << 15);
  return data;
}

inline Matmul& small_matmul() {
  static Matmul data(64);
  return data;
}

/// A checker that sees nothing would be fast too. The race runs in a child, whose exit code tells.
inline void prove_that_it_checks(void (*race)()) {
  constexpr int after_error = 66;
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    race();
    std::exit(0);
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || !WIFEXITED(status) || WEXITSTATUS(status) != after_error)
    throw std::runtime_error("the checker did not report a planted race");
}

}  // namespace bench::kernels
