#include <chrono>
#include <ctime>

#include "isogrid_cc/language/thread.hpp"

// machine.h is not included: it renames the C library's clock, which this file calls.
extern "C" long long isogrid_clock64() noexcept {
  using H100Cycles = std::chrono::duration<long long, std::ratio<1, 1'980'000'000>>;
  isogrid::cc::poll();  // A thread may be waiting for some time to pass.
  static const auto start = std::chrono::steady_clock::now();
  return std::chrono::duration_cast<H100Cycles>(std::chrono::steady_clock::now() - start).count();
}

extern "C" std::clock_t isogrid_clock() noexcept {
  return isogrid::cc::on_device() ? isogrid_clock64() : std::clock();
}
