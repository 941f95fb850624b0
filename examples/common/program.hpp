#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <iostream>
#include <isogrid/isogrid.hpp>
#include <new>
#include <string_view>

namespace examples {

/// Calls `body(name, executor)` for each executor that this build has on this machine.
template <class Body>
void for_each_executor(const Body& body) {
  body("Cpu", isogrid::Cpu{});
  body("Emulator", isogrid::Emulator{});
#ifdef __CUDACC__
  if (isogrid::Cuda::available())
    body("Cuda", isogrid::Cuda{});
  else
    std::cout << "Cuda      skipped: no usable GPU\n";
#else
  std::cout << "Cuda      skipped: built without nvcc\n";
#endif
}

/// The median time from the call of `launch` to the end of its work, after a warm-up.
template <class Launch>
double milliseconds_of(const isogrid::Executor& exec, const Launch& launch) {
  std::array<double, 4> times{};
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    launch();
    exec.sync();
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin() + 1, times.end());
  return times[2];
}

/// The exit status of a program whose work is `body`. An error becomes one line.
template <class Body>
int exit_status_of(std::string_view program, const Body& body) noexcept {
  try {
    body();
    return 0;
  } catch (const std::bad_alloc&) {
    std::cerr << program << ": out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << program << ": " << error.what() << '\n';
  }
  return 1;
}

}  // namespace examples
