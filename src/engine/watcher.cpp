#include "engine/watcher.hpp"

#include "engine/fiber_pool.hpp"
#include "engine/ordering.hpp"

namespace isogrid::detail::engine {

__thread Watcher* watcher = nullptr;

Watch::Watch(Stream stream, const Launch& launch, const Controls& controls) : outer_(watcher) {
  // A thread's first call of this needs the loader's lock, whose holder may be waiting for the checker's.
  FiberPool::of_this_thread();
  own_ = observer().watch(stream, launch, controls);
  watcher = own_.get();
}

Watch::~Watch() { watcher = outer_; }

}  // namespace isogrid::detail::engine
