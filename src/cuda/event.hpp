#pragma once

#include "cuda/context.hpp"
#include "isogrid/memory/event.hpp"

namespace isogrid::detail {

/// A CUDA event, which may outlive its context. No work is left after a reset, so it has then happened.
class CudaEvent {
 public:
  CudaEvent(const Context& context, Timing timing);
  CudaEvent(const CudaEvent&) = delete;
  CudaEvent& operator=(const CudaEvent&) = delete;
  ~CudaEvent();

  // These two need the stream's context to be current.
  void record(const Stream& stream) const;
  void hold_back(const Stream& stream) const;

  void sync() const;
  bool ready() const;
  double seconds_since(const CudaEvent& start) const;

 private:
  Context context_;
  CUevent handle_ = nullptr;
};

}  // namespace isogrid::detail
