#pragma once

#include "harness/output.hpp"

/// `block_argmin`: each block finds the 64 least of its 256 floats, one argmin after another. Every thread
/// needs each result, as the winner must drop out of the next round.
namespace bench::block_argmin {

constexpr int blocks = 1 << 14;
constexpr int threads = 256;
constexpr int rounds = 64;
constexpr float dropped_out = 1e30F;

struct Data {
  Data();

  Array<float> keys;
  Output<int> winners;
};

Data& data();

}  // namespace bench::block_argmin
