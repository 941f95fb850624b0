#pragma once

#include "isogrid_cc/language/thread.hpp"

namespace isogrid::cc {

/// Gives the running thread its index back after others have run.
class OwnIndex {
 public:
  OwnIndex() = default;
  OwnIndex(const OwnIndex&) = delete;
  OwnIndex& operator=(const OwnIndex&) = delete;
  ~OwnIndex() { threadIdx = thread_; }

 private:
  uint3 thread_ = threadIdx;
};

}  // namespace isogrid::cc
