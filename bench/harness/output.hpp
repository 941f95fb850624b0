#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <sstream>
#include <stdexcept>
#include <utility>
#include <vector>

#include "harness/case.hpp"
#include "harness/memory.hpp"

namespace bench {

/// The array that a workload writes, with what a plain reference says it should hold.
template <class T>
class Output : public Array<T> {
 public:
  explicit Output(std::vector<T> expected) : Array<T>(expected.size()), expected_(std::move(expected)) {}

  /// The trial of a `run` that must bring every element on `device` to within `tolerance` of the reference.
  Trial written_by(Device device, double tolerance, const std::function<void()>& run) {
    const auto check = [this, device, tolerance, run] {
      this->spoil(device);
      run();
      this->fetch(device);
      compare(tolerance);
    };
    return {.run = run, .check = check};
  }

 private:
  void compare(double tolerance) {
    const T* values = this->data();
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      if (std::abs(static_cast<double>(values[i]) - static_cast<double>(expected_[i])) <= tolerance) continue;
      std::ostringstream message;
      message << "element " << i << " is " << +values[i] << ", not within " << tolerance << " of "
              << +expected_[i];
      throw std::runtime_error(message.str());
    }
  }

  std::vector<T> expected_;
};

}  // namespace bench
