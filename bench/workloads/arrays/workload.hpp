#pragma once

#include <cstdint>

#include "harness/output.hpp"

/// `scan`: the running sum of int32. `sort`: a stable sort of uint32 keys with uint32 values. `histogram`:
/// 256 bins of bytes.
namespace bench::arrays {

Array<int>& terms(Device device);
Output<int>& sums(Device device);

/// The keys, and then as many values.
Array<std::uint32_t>& pairs(Device device);
Output<std::uint32_t>& sorted_pairs(Device device);

Array<std::uint8_t>& bytes(Device device);
Output<int>& counts(Device device);

}  // namespace bench::arrays
