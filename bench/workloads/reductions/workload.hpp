#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "harness/output.hpp"

/// `sum`, `sum_small`, `minmaxloc` and `row_argmin*`, over 2^26 floats on the CPU and 2^28 on the GPU.
namespace bench::reductions {

constexpr std::size_t small_length = std::size_t{1} << 16;

/// Random, with one least and one greatest.
Array<float>& values(Device device);

/// Laid out as both isogrid and CUB leave it.
template <class Position>
struct Winner {
  float key;
  Position index;
};

/// The trial of a `run` that leaves the sum of the first `length` values in the one float of `total`.
Trial summing(Device device, std::size_t length, Array<float>& total, const std::function<void()>& run);

/// What a contender found, brought to the host.
using WinnerAt = std::function<Winner<std::int64_t>(std::size_t)>;

/// The trial of a `run` after which `found(0)` is the least value and `found(1)` the greatest.
Trial locating_extremes(Device device, Memory& output, const WinnerAt& found,
                        const std::function<void()>& run);

/// The trial of a `run` after which `found(row)` is the first least value of each row of that width.
Trial locating_in_rows(Device device, std::size_t width, Memory& output, const WinnerAt& found,
                       const std::function<void()>& run);

}  // namespace bench::reductions
