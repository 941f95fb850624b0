// isogrid-soak: mixed work from several host threads, in rounds of a second, with memory measured between
// them.
#ifdef SOAK_WITH_CUDA
#include <cuda_runtime_api.h>
#endif
#include <getopt.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <future>
#include <random>
#include <stdexcept>
#include <vector>

#include "application/job.hpp"
#include "isogrid/executors/choose.hpp"
#include "isogrid/memory/copy.hpp"

namespace isogrid::test {
namespace {

using Clock = std::chrono::steady_clock;

void require(bool held, const std::string& otherwise) {
  if (!held) throw std::runtime_error{otherwise};
}

template <class E>
void require_refusal(const std::string& what, detail::FunctionRef<void()> call) {
  try {
    call();
  } catch (const E&) {
    return;
  }
  require(false, what + " was not refused");
}

void check(const Executor& exec, const Job& job) {
  exec.sync();
  const std::string mistake = job.mistake();
  require(mistake.empty(), std::string{exec.name()} + ": " + mistake);
}

void make_bad_calls(const Executor& exec) {
  Buffer<Vec<std::uint8_t, 3>, 2> frame{exec, {4, 4}};
  Buffer<float, 3> planes{exec, {3, 4, 3}};
  Buffer<std::uint8_t, 2> wide{exec, {1, 1025}};
  Buffer<int, 1> column{exec, {1}};
  require_refusal<ShapeError>("a small sink", [&] { launch_to_planes(exec, frame.view(), planes.view()); });
  require_refusal<LaunchError>("a large block", [&] { launch_row_minima(exec, wide.view(), column.view()); });
  require_refusal<SpaceError>("an overlap",
                              [&] { copy(exec, wide.view().slice(1, 0, 9), wide.view().slice(1, 1, 9)); });
  require_refusal<OutOfMemory>("a buffer of 2 PiB",
                               [&] { const Buffer<double, 1> huge{exec, {Index{1} << 48}}; });
  require_refusal<OutOfMemory>(
      "an empty pool", [&] { const Buffer<int, 1> none{exec, {1}, *std::pmr::null_memory_resource()}; });
}

void pass_through_a_mirrored(const Executor& exec, int value) {
  Mirrored<int, 1> data{{5000}};
  {
    const auto there = data.write(exec);
    fill(exec, there.view(), value);
  }
  const auto here = data.read(Cpu{1});
  require(std::count(&here(0), &here(0) + data.size(), value) == data.size(), "a Mirrored lost its values");
}

#ifdef SOAK_WITH_CUDA

void check(cudaError_t status) { require(status == cudaSuccess, cudaGetErrorString(status)); }

void replay_from_a_graph(const Executor& exec, Job& job, unsigned seed) {
  if (exec.name() != "cuda") return;
  auto* const stream = Cuda{detail::SameStream{exec}}.stream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t instance = nullptr;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  job.run();
  check(cudaStreamEndCapture(stream, &graph));
  job.draw(seed);
  // Other threads are capturing, which by default forbids these calls.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  check(cudaThreadExchangeStreamCaptureMode(&mode));
  check(cudaGraphInstantiate(&instance, graph, 0));
  check(cudaGraphLaunch(instance, stream));
  check(cudaGraphExecDestroy(instance));
  check(cudaGraphDestroy(graph));
  check(cudaThreadExchangeStreamCaptureMode(&mode));
  check(exec, job);
}

std::size_t gpu_bytes_in_use() {
  std::size_t free = 0, total = 0;
  if (Cuda::available()) check(cudaMemGetInfo(&free, &total));
  return total - free;
}

#else

void replay_from_a_graph(const Executor&, Job&, unsigned) {}
std::size_t gpu_bytes_in_use() { return 0; }

#endif

/// Each job runs on an executor that all threads share, or on a new one. Returns how many were done.
long work_until(Clock::time_point end, const std::vector<Executor>& shared, unsigned seed) {
  std::mt19937 engine{seed};
  const auto below = [&](unsigned limit) { return static_cast<unsigned>(engine() % limit); };
  long jobs = 0;
  for (; Clock::now() < end; ++jobs) {
    const Executor& common = shared[below(static_cast<unsigned>(shared.size()))];
    // Threads may share a Cpu; each has its own stream on the others.
    const bool alone = common.space() == Space::device || below(2) == 0;
    const Executor exec = alone ? detail::executor_named(common.name(), true) : common;
    const unsigned most_rows = exec.name() == "emulator" ? 24 : 400;
    Job job{exec, {2 + 2 * below(most_rows / 2), 1 + below(1024)}};
    for (unsigned runs = 1 + below(3); runs > 0; --runs) {
      job.draw(below(~0U));
      job.run();
      if (below(3) == 0) make_bad_calls(exec);
      if (below(3) == 0) pass_through_a_mirrored(exec, static_cast<int>(below(1000)));
      check(exec, job);
    }
    if (below(3) == 0) replay_from_a_graph(exec, job, below(~0U));
  }
  return jobs;
}

/// In MiB.
struct Memory {
  double heap = 0, resident = 0, gpu = 0;

  static Memory now() {
    constexpr double mib = 1 << 20;
    malloc_trim(0);
    const struct mallinfo2 info = mallinfo2();
    double mapped_pages = 0, resident_pages = 0;
    std::ifstream{"/proc/self/statm"} >> mapped_pages >> resident_pages;
    return {static_cast<double>(info.uordblks + info.hblkhd) / mib, resident_pages * getpagesize() / mib,
            static_cast<double>(gpu_bytes_in_use()) / mib};
  }
};

void soak(int seconds, int threads) {
  std::vector<Executor> shared{Cpu{}, Emulator{}};
  if (Cuda::available()) shared.push_back(Cuda{});
  const int warm_up = std::clamp(seconds / 4, 1, 60), report_every = std::clamp(seconds / 10, 1, 60);
  // Each thread keeps its fibers and a little of the heap, and the GPU's pool keeps up to 64 MiB.
  const int all_threads = threads + Cpu{}.threads();
  Memory slack{
      .heap = 0.25 * all_threads + (Cuda::available() ? 8 : 0), .resident = 16. * all_threads, .gpu = 96};
  Memory warm;
  long jobs = 0;
  unsigned seed = 0;
  std::printf("%d threads on cpu, emulator%s\nsecond      jobs  heap MiB  resident MiB  GPU MiB\n", threads,
              Cuda::available() ? " and cuda" : " and no GPU");
  const Clock::time_point start = Clock::now();
  for (int second = 0, next_report = report_every; second < seconds;) {
    const Clock::time_point end = Clock::now() + std::chrono::seconds{1};
    std::vector<std::future<long>> workers(static_cast<std::size_t>(threads));
    for (auto& worker : workers) worker = std::async(std::launch::async, work_until, end, shared, ++seed);
    for (auto& worker : workers) jobs += worker.get();
    // The driver keeps up to 1 KiB for each thread that has called cudaGraphLaunch, even after it ends.
    if (Cuda::available()) slack.heap += threads / 1024.;
    // On a busy machine a round takes longer than its second.
    const bool warming_up = second < warm_up;
    second = static_cast<int>((Clock::now() - start) / std::chrono::seconds{1});

    const Memory used = Memory::now();
    if (warming_up)
      warm = {std::max(warm.heap, used.heap), std::max(warm.resident, used.resident),
              std::max(warm.gpu, used.gpu)};
    const bool flat = used.heap <= warm.heap + slack.heap &&
                      used.resident <= warm.resident + slack.resident && used.gpu <= warm.gpu + slack.gpu;
    if (second >= next_report || !flat) {
      std::printf("%6d %9ld %9.2f %13.1f %8.0f\n", second, jobs, used.heap, used.resident, used.gpu);
      std::fflush(stdout);
      next_report += report_every;
    }
    require(flat, "memory has grown since the warm-up");
  }
  std::printf("%ld jobs were right, and memory stayed flat.\n", jobs);
}

/// Zero unless it is all a number.
int count_in(std::string_view text) {
  int count = 0;
  return std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size()
             ? count
             : 0;
}

}  // namespace
}  // namespace isogrid::test

int main(int argc, char** argv) {
  int seconds = 3600, threads = 4;
  bool understood = true;
  const option flags[] = {
      {"seconds", required_argument, nullptr, 's'}, {"threads", required_argument, nullptr, 't'}, {}};
  for (int flag = 0; understood && (flag = getopt_long(argc, argv, "", flags, nullptr)) != -1;) {
    understood = flag != '?';
    if (understood) (flag == 's' ? seconds : threads) = isogrid::test::count_in(optarg);
  }
  if (!understood || optind < argc || seconds < 2 || threads < 1 || threads > 256) {
    std::fputs("Usage: isogrid-soak [--seconds 2 or more (3600)] [--threads 1 to 256 (4)]\n", stderr);
    return 2;
  }
  try {
    isogrid::test::soak(seconds, threads);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "isogrid-soak: %s\n", error.what());
    return 1;
  }
}
