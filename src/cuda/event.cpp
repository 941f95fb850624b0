#include "cuda/event.hpp"

#include "cuda/driver.hpp"
#include "cuda/errors.hpp"
#include "isogrid/core/error.hpp"

namespace isogrid::detail {

CudaEvent::CudaEvent(const Context& context, Timing timing) : context_{context} {
  const ContextScope scope{context_};
  check(driver().cuEventCreate(&handle_, timing == Timing::on ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING),
        "record");
}

CudaEvent::~CudaEvent() {
  if (context_.alive()) driver().cuEventDestroy(handle_);
}

void CudaEvent::record(const Stream& stream) const {
  check(driver().cuEventRecord(handle_, stream.handle), "record");
}

void CudaEvent::hold_back(const Stream& stream) const {
  if (context_.alive()) check(driver().cuStreamWaitEvent(stream.handle, handle_, 0), "wait");
}

void CudaEvent::sync() const {
  if (!context_.alive()) return;
  const ContextScope scope{context_};
  check(driver().cuEventSynchronize(handle_), "Event::sync");
}

bool CudaEvent::ready() const {
  if (!context_.alive()) return true;
  const ContextScope scope{context_};
  const CUresult status = driver().cuEventQuery(handle_);
  if (status == CUDA_ERROR_NOT_READY) return false;
  check(status, "Event::ready");
  return true;
}

double CudaEvent::seconds_since(const CudaEvent& start) const {
  if (!context_.alive() || !start.context_.alive())
    throw DeviceError{"seconds_since: the GPU has been reset since the event; ask before the reset"};
  const ContextScope scope{context_};
  float milliseconds = 0;
  check(driver().cuEventElapsedTime(&milliseconds, start.handle_, handle_), "seconds_since");
  return milliseconds / 1e3;
}

}  // namespace isogrid::detail
