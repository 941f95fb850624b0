#include "isogrid/patterns/pending.hpp"

namespace isogrid::detail {

const Executor& QueuedWork::finished() const {
  if (backend_of(exec_).context_id() != context_id_)
    throw DeviceError{"get: the GPU has been reset since the reduction; get its result before the reset"};
  if (marker_) marker_->sync();
  exec_.sync();
  return exec_;
}

}  // namespace isogrid::detail
