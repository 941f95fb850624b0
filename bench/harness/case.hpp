#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

/// One contender's way through one workload, with its data ready.
struct Trial {
  /// The work that is timed. On the GPU it only enqueues, on gpu::stream().
  std::function<void()> run;
  /// Does the work once and throws unless the result is right.
  std::function<void()> check;
};

/// A static Case adds itself to the program. Its name is WORKLOAD/DEVICE/CONTENDER; the device `cuda` is
/// timed with events, any other by the wall clock. `prepare` is called once, and only if the case is chosen.
struct Case {
  Case(std::string full_name, std::function<Trial()> make_trial);

  std::string name;
  std::function<Trial()> prepare;
};

const std::vector<Case>& all_cases();

}  // namespace bench
