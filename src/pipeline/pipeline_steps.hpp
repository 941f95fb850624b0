#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "pipeline/call.hpp"

namespace isogrid::detail {

/// The most channels that a pixel of a Pipeline may have.
inline constexpr int max_channels = 512;

/// What the copies of a Pipeline share.
class PipelineSteps {
 public:
  /// A step, and the place among the calls of the one that made it.
  struct Placed {
    std::shared_ptr<const ResolvedStep> step;
    int call;
  };

  explicit PipelineSteps(std::vector<std::shared_ptr<const Call>> all) : calls{std::move(all)} {}
  PipelineSteps(const PipelineSteps&) = delete;
  PipelineSteps& operator=(const PipelineSteps&) = delete;
  ~PipelineSteps();

  /// Its steps for that input, after the planner's rewrites. Throws TypeError, in which the first step has
  /// that number.
  const std::vector<Placed>& resolved(const PixelType& input, int first_number) const;

  const std::vector<std::shared_ptr<const Call>> calls;

 private:
  struct Resolution {
    PixelType input;
    std::vector<Placed> steps;
    const Resolution* earlier;
  };

  /// A list that only grows, and so needs no lock that a fork could leave held.
  mutable std::atomic<const Resolution*> latest_ = nullptr;
};

}  // namespace isogrid::detail
