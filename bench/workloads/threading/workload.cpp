#include "workloads/threading/workload.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <stdexcept>

#include "workloads/with_isogrid.hpp"

namespace bench::threading {
namespace {

using Rgb = ig::Vec<float, 3>;

struct Size {
  const char* name;
  int rows, cols;
};

constexpr Size sizes[] = {{"64", 64, 64}, {"512", 512, 512}, {"1080p", 1080, 1920}, {"8k", 4320, 7680}};

/// The smaller sizes use the start of each array.
struct Data {
  static constexpr std::size_t channels = std::size_t{4320} * 7680 * 3;

  Array<std::uint8_t> frame = random_bytes(channels), swapped{channels};
  Array<float> dimmed{channels}, result{channels};
};

Data& data() {
  static Data arrays;
  return arrays;
}

struct Dim {
  ISOGRID_HD float operator()(float value) const { return 0.5f * value; }
};

void check(Size size, const std::function<void()>& run) {
  const auto result = data().result.host().first(std::size_t{3} * size.rows * size.cols);
  const std::uint8_t* const frame = data().frame.data();
  std::ranges::fill(result, NAN);
  run();
  for (std::size_t i = 0; i < result.size(); ++i) {
    const int channel = static_cast<int>(i % 3);
    const double expected = imagenet::normalized(0.5 * frame[i + 2 - 2 * channel], channel);
    if (const bool right = std::abs(result[i] - expected) < 1e-5; !right)
      throw std::runtime_error("element " + std::to_string(i) + " is wrong");
  }
}

Trial trial(Size size, bool fused, Spread spread) {
  const ig::Extents extents{size.rows, size.cols};
  const ig::View<Bgr, 2> frame{data().frame.data(), extents}, swapped{data().swapped.data(), extents};
  const ig::View<Rgb, 2> dimmed{data().dimmed.data(), extents}, result{data().result.data(), extents};

  const auto pass = [](auto from, auto to, auto... steps) {
    return Band{[=, exec = ig::Cpu{1}](int first, int end) {
      ig::transform(exec, (ig::read(from.slice(0, first, end - first)) | ... | steps),
                    ig::write(to.slice(0, first, end - first)));
    }};
  };
  const auto dim = ig::each_channel(Dim{});
  const std::vector<Band> passes =
      fused ? std::vector{pass(frame, result, ig::swap_rb, dim, normalize_for_imagenet())}
            : std::vector{pass(frame, swapped, ig::swap_rb), pass(swapped, dimmed, dim),
                          pass(dimmed, result, normalize_for_imagenet())};

  const auto run = [=] {
    for (const Band& band : passes) spread(size.rows, band);
  };
  return {.run = run, .check = [=] { check(size, run); }};
}

void on_one_thread(int rows, const Band& band) { band(0, rows); }

/// A band for each core, of which the caller takes one.
void with_async(int rows, const Band& band) {
  static const int cores = ig::Cpu{}.threads();
  std::vector<std::future<void>> others;
  for (int core = 1; core < cores; ++core)
    others.push_back(
        std::async(std::launch::async, std::cref(band), rows * core / cores, rows * (core + 1) / cores));
  band(0, rows / cores);
  for (std::future<void>& other : others) other.get();
}

void with_tbb(int rows, const Band& band) {
  constexpr int least_rows = 32;
  tbb::parallel_for(tbb::blocked_range<int>(0, rows, least_rows),
                    [&](const tbb::blocked_range<int>& range) { band(range.begin(), range.end()); });
}

const std::vector<Case> cases[] = {cases_of("one_thread", on_one_thread), cases_of("async", with_async),
                                   cases_of("tbb", with_tbb)};

}  // namespace

std::vector<Case> cases_of(const std::string& contender, Spread spread) {
  std::vector<Case> made;
  for (const bool fused : {true, false})
    for (const Size size : sizes)
      made.emplace_back(
          std::string{fused ? "threading_fused_" : "threading_unfused_"} + size.name + "/cpu/" + contender,
          [=] { return trial(size, fused, spread); });
  return made;
}

}  // namespace bench::threading
