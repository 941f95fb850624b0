#include <opencv2/core.hpp>

#include "workloads/match/workload.hpp"

namespace bench::match {
namespace {

/// This is the call inside cv::BFMatcher::knnMatch, without the vector that that allocates for each query.
Trial with_batch_distance() {
  Data& d = data(Device::cpu);
  const cv::Mat queries(d.count, length, CV_32F, d.queries.data());
  const cv::Mat candidates(d.count, length, CV_32F, d.candidates.data());
  const cv::Mat distances(d.count, 2, CV_32F), indexes(d.count, 2, CV_32S);
  const auto run = [=] {
    cv::batchDistance(queries, candidates, distances, CV_32F, indexes, cv::NORM_L2, 2);
  };
  const auto check = [=, &d] {
    run();
    d.check([&](int query) {
      return TwoNearest{{indexes.at<int>(query, 0), indexes.at<int>(query, 1)},
                        {distances.at<float>(query, 0), distances.at<float>(query, 1)}};
    });
  };
  return {.run = run, .check = check};
}

const Case opencv{"match/cpu/opencv", with_batch_distance};

}  // namespace
}  // namespace bench::match
