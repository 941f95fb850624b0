#pragma once

#include <cstddef>

#include "harness/case.hpp"
#include "harness/memory.hpp"

namespace bench {

/// The `floor` contender: reads the first `input_bytes` of `input` and writes all of `output`, as fast as the
/// device can. A workload that only reads has no `output`.
Trial floor_trial(Device device, Memory& input, std::size_t input_bytes, Memory* output = nullptr);

/// The same, for the first `output_bytes` of the output.
Trial floor_trial(Device device, Memory& input, std::size_t input_bytes, Memory* output,
                  std::size_t output_bytes);

}  // namespace bench
