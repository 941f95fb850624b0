#include "workloads/arrays/workload.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/floor.hpp"

namespace bench::arrays {
namespace {

std::size_t length_on(Device device, int cpu_bits, int gpu_bits) {
  return std::size_t{1} << (device == Device::cuda ? gpu_bits : cpu_bits);
}

using Pairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

void sort_stably(std::span<const std::uint32_t> given, Pairs& room, std::span<std::uint32_t> sorted) {
  const std::size_t length = given.size() / 2;
  room.resize(length);
  for (std::size_t i = 0; i < length; ++i) room[i] = {given[i], given[length + i]};
  std::ranges::stable_sort(room, {}, &Pairs::value_type::first);
  for (std::size_t i = 0; i < length; ++i) std::tie(sorted[i], sorted[length + i]) = room[i];
}

Trial with_stable_sort() {
  return sorted_pairs(Device::cpu).written_by(Device::cpu, 0, [room = std::make_shared<Pairs>()] {
    sort_stably(pairs(Device::cpu).host(), *room, sorted_pairs(Device::cpu).host());
  });
}

template <Device device>
Trial floor_of_scan() {
  return floor_trial(device, terms(device), terms(device).bytes(), &sums(device));
}

const Case cases[] = {{"scan/cpu/floor", floor_of_scan<Device::cpu>},
                      {"scan/cuda/floor", floor_of_scan<Device::cuda>},
                      {"sort/cpu/stable_sort", with_stable_sort}};

}  // namespace

Array<int>& terms(Device device) {
  return made_once<Array<int>>(device, [](Device on) {
    Array<std::uint8_t> random = random_bytes(length_on(on, 26, 28));
    Array<int> all{random.size()};
    std::ranges::transform(random.host(), all.data(), [](int byte) { return byte - 128; });
    return all;
  });
}

Output<int>& sums(Device device) {
  return made_once<Output<int>>(device, [](Device on) {
    std::vector<int> expected(terms(on).size());
    std::partial_sum(terms(on).data(), terms(on).data() + expected.size(), expected.begin());
    return expected;
  });
}

Array<std::uint32_t>& pairs(Device device) {
  return made_once<Array<std::uint32_t>>(device, [](Device on) {
    Array<std::uint32_t> all{2 * length_on(on, 22, 26)};
    std::ranges::generate(
        all.host(), std::mt19937{1});  // NOLINT(bugprone-random-generator-seed): every run has the same keys
    return all;
  });
}

Output<std::uint32_t>& sorted_pairs(Device device) {
  return made_once<Output<std::uint32_t>>(device, [](Device on) {
    std::vector<std::uint32_t> expected(pairs(on).size());
    Pairs room;
    sort_stably(pairs(on).host(), room, expected);
    return expected;
  });
}

Array<std::uint8_t>& bytes(Device device) {
  return made_once<Array<std::uint8_t>>(device,
                                        [](Device on) { return random_bytes(length_on(on, 26, 30)); });
}

Output<int>& counts(Device device) {
  return made_once<Output<int>>(device, [](Device on) {
    std::vector<int> expected(256);
    for (const std::uint8_t byte : bytes(on).host()) ++expected[byte];
    return expected;
  });
}

}  // namespace bench::arrays
