#include "workloads/match/workload.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

namespace bench::match {

Data::Data(int descriptors)
    : count(descriptors),
      queries(random_floats(count * length, 1)),
      candidates(random_floats(count * length, 2)) {}

double Data::distance(int query, int candidate) {
  const float* a = queries.data() + query * length;
  const float* b = candidates.data() + candidate * length;
  double sums[4] = {};
  for (int i = 0; i < length; i += 4)
    for (int j = 0; j < 4; ++j) sums[j] += std::pow(double{a[i + j]} - b[i + j], 2);
  return std::sqrt(sums[0] + sums[1] + sums[2] + sums[3]);
}

void Data::check(const std::function<TwoNearest(int)>& found) {
  constexpr double tolerance = 1e-5;
  tbb::parallel_for(0, count, [&](int query) {
    std::vector<double> distances(count);
    for (int candidate = 0; candidate < count; ++candidate) distances[candidate] = distance(query, candidate);
    std::vector<double> least = distances;
    std::ranges::partial_sort(least, least.begin() + 2);

    const TwoNearest two = found(query);
    for (int place = 0; place < 2; ++place) {
      const int index = two.indexes[place];
      const bool right = index >= 0 && index < count && index != two.indexes[1 - place] &&
                         distances[index] - least[place] <= tolerance &&
                         std::abs(two.distances[place] - least[place]) <= tolerance;
      if (!right) throw std::runtime_error("query " + std::to_string(query) + " has a wrong neighbour");
    }
  });
}

Data& data(Device device) {
  if (device == Device::cuda) {
    static Data large(16'384);
    return large;
  }
  static Data small(4096);
  return small;
}

}  // namespace bench::match
