#include "harness/floor.hpp"

#include <algorithm>
#include <chrono>
#include <functional>
#include <numeric>
#include <stdexcept>

#include "harness/floor_tiles.hpp"

namespace bench {
namespace {

/// Rounds down: a floor may do less than the contenders, never more.
std::size_t words_in(std::size_t bytes) {
  return bytes / sizeof(std::uint32_t) / Traffic::granule_words * Traffic::granule_words;
}

Traffic traffic_on(Device device, Memory& input, std::size_t input_bytes, Memory* output,
                   std::size_t output_bytes) {
  return {.input = static_cast<const std::uint32_t*>(input.on(device)),
          .input_words = words_in(input_bytes),
          .output = output ? static_cast<std::uint32_t*>(output->on(device)) : nullptr,
          .output_words = words_in(output_bytes),
          .checksum = nullptr};
}

/// Non-temporal stores lose where the output fits in the last cache, and on some processors beyond that.
bool non_temporal_is_faster(Traffic traffic) {
  using Clock = std::chrono::steady_clock;
  Clock::duration plain{}, non_temporal{};
  for (int turn = 0; turn < 12; ++turn) {
    traffic.non_temporal = turn % 2 == 0;
    move_on_cpu(traffic);
    const auto start = Clock::now();
    for (int run = 0; run < 3; ++run) move_on_cpu(traffic);
    (traffic.non_temporal ? non_temporal : plain) += Clock::now() - start;
  }
  return non_temporal < plain;
}

}  // namespace

Trial floor_trial(Device device, Memory& input, std::size_t input_bytes, Memory* output) {
  return floor_trial(device, input, input_bytes, output, output ? output->bytes() : 0);
}

Trial floor_trial(Device device, Memory& input, std::size_t input_bytes, Memory* output,
                  std::size_t output_bytes) {
  const auto move = device == Device::cpu ? move_on_cpu : move_on_gpu;
  Traffic traffic = traffic_on(device, input, input_bytes, output, output_bytes);
  if (device == Device::cpu && output) traffic.non_temporal = non_temporal_is_faster(traffic);
  const auto check = [=, host = traffic_on(Device::cpu, input, input_bytes, output, output_bytes)] {
    Array<std::uint32_t> checksum(1);
    *checksum.data() = std::reduce(host.input, host.input + host.input_words, 0U, std::bit_xor{});
    Traffic checked = traffic;
    checked.checksum = checksum.data(device);
    if (output) output->spoil(device);
    move(checked);
    checksum.fetch(device);
    if (output) output->fetch(device);
    if (*checksum.data() != 0) throw std::runtime_error("some of the input was not read");
    const auto unwritten = [](std::uint32_t word) { return word > Traffic::fill_mask; };
    if (std::any_of(host.output, host.output + host.output_words, unwritten))
      throw std::runtime_error("some of the output was not written");
  };
  return {.run = [=] { move(traffic); }, .check = check};
}

}  // namespace bench
