#pragma once

#include <functional>
#include <vector>

#include "harness/case.hpp"
#include "harness/memory.hpp"

/// `match`: the two nearest of N candidates for each of N queries, by L2 on 128 floats; N is 4,096 on the CPU
/// and 16,384 on the GPU.
namespace bench::match {

constexpr int length = 128;

struct TwoNearest {
  int indexes[2];
  float distances[2];
};

struct Data {
  explicit Data(int descriptors);

  /// Throws unless `found(query)` is right, for every query, by a search in double precision. Rounding may
  /// swap candidates that are all but equally near.
  void check(const std::function<TwoNearest(int)>& found);

  int count;
  Array<float> queries;
  Array<float> candidates;

 private:
  double distance(int query, int candidate);
};

Data& data(Device device);

}  // namespace bench::match
