// `mirrored_access`: the sum of a 1024 x 1024 array on one thread. Both contenders are in this file, so that
// one compiler builds both loops.
#include <algorithm>
#include <cstdint>
#include <memory>
#include <numeric>
#include <stdexcept>

#include "harness/case.hpp"
#include "workloads/with_isogrid.hpp"

namespace bench::mirrored_access {
namespace {

constexpr int side = 1024;

Array<std::uint32_t>& values() {
  static Array<std::uint32_t> array = [] {
    Array<std::uint32_t> widened(side * side);
    std::ranges::copy(random_bytes(widened.size()).host(), widened.data());
    return widened;
  }();
  return array;
}

template <class At>
std::uint32_t sum(const At& at) {
  std::uint32_t total = 0;
  for (int row = 0; row < side; ++row)
    for (int col = 0; col < side; ++col) total += at(row, col);
  return total;
}

Trial checked(const std::function<std::uint32_t()>& run) {
  const auto check = [run] {
    if (run() != std::reduce(values().host().begin(), values().host().end()))
      throw std::runtime_error("wrong sum");
  };
  return {.run = run, .check = check};
}

/// Opening and closing the access are timed too.
Trial through_access() {
  const auto data =
      std::make_shared<ig::Mirrored<std::uint32_t, 2>>(ig::View{values().data(), ig::Extents{side, side}});
  return checked([data, exec = ig::Cpu{}] { return sum(data->read(exec)); });
}

Trial through_pointer() {
  return checked([first = values().data()] {
    return sum([first](int row, int col) { return first[row * side + col]; });
  });
}

const Case cases[] = {{"mirrored_access/cpu/isogrid", through_access},
                      {"mirrored_access/cpu/pointer", through_pointer}};

}  // namespace
}  // namespace bench::mirrored_access
