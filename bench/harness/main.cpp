#include <benchmark/benchmark.h>

#include <exception>
#include <iostream>
#include <memory>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "harness/case.hpp"
#include "harness/gpu.hpp"
#include "harness/summary.hpp"

namespace bench {
namespace {

bool is_on_gpu(const Case& c) { return c.name.find("/cuda/") != std::string::npos; }

void time_on_cpu(benchmark::State& state, const Trial& trial) {
  trial.run();  // Another case ran last: fill the caches and wake the threads.
  while (state.KeepRunning()) trial.run();
}

void time_on_gpu(benchmark::State& state, const Trial& trial) {
  constexpr int launches = 10;
  gpu::seconds_for(launches, trial.run);
  while (state.KeepRunningBatch(launches)) state.SetIterationTime(gpu::seconds_for(launches, trial.run));
}

/// Prepares and checks a case when it is first asked for, and times it only if it passed.
class Runner {
 public:
  Runner(const Case& c, bool& any_failed) : case_(&c), any_failed_(&any_failed) {}

  void operator()(benchmark::State& state) {
    if (error_.empty()) {
      try {
        (is_on_gpu(*case_) ? time_on_gpu : time_on_cpu)(state, checked_trial());
        return;
      } catch (const std::exception& error) {
        error_ = error.what();
        *any_failed_ = true;
        std::cerr << case_->name << " failed: " << error_ << '\n';
      }
    }
    state.SkipWithError(error_.c_str());
  }

 private:
  const Trial& checked_trial() {
    if (!trial_) trial_.emplace(case_->prepare()).check();
    return *trial_;
  }

  const Case* case_;
  bool* any_failed_;
  std::optional<Trial> trial_;
  std::string error_;
};

void register_cases(bool& any_failed) {
  std::istringstream absent_peers(BENCH_ABSENT_PEERS);
  for (std::string peer; absent_peers >> peer;)
    std::cerr << "Skipping the " << peer << " cases: this build was made without that library.\n";

  const std::string why_no_gpu = gpu::why_absent();
  if (why_no_gpu.empty())
    benchmark::AddCustomContext("gpu", gpu::name());
  else
    std::cerr << "Skipping the cuda cases: " << why_no_gpu << ".\n";

  for (const Case& c : all_cases()) {
    if (is_on_gpu(c) && !why_no_gpu.empty()) continue;
    auto* added = benchmark::RegisterBenchmark(
        c.name.c_str(),
        [runner = std::make_shared<Runner>(c, any_failed)](benchmark::State& state) { (*runner)(state); });
    added->Unit(benchmark::kMicrosecond);
    is_on_gpu(c) ? added->UseManualTime() : added->UseRealTime();
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  // Many short repetitions in random order, so that a busy moment of the machine hits all contenders alike.
  // These stand first: the user's own flags override them.
  std::string defaults[] = {"--benchmark_repetitions=15", "--benchmark_enable_random_interleaving=true",
                            "--benchmark_min_time=0.05" BENCH_SECONDS_SUFFIX,
                            "--benchmark_display_aggregates_only=true"};
  std::vector<char*> arguments{argv[0]};
  for (std::string& flag : defaults) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);

  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(count, arguments.data())) return 2;

  bool any_failed = false;
  bench::register_cases(any_failed);
  bench::SummaryReporter reporter;
  const bool any_ran = benchmark::RunSpecifiedBenchmarks(&reporter) > 0;
  benchmark::Shutdown();
  return any_ran && !any_failed ? 0 : 1;
}
