#include "runtime/graph_memory.hpp"

#include <unordered_map>

namespace isogrid::cc::runtime {
namespace {

using ByAddress = std::unordered_map<const void*, GraphMemory*>;

}  // namespace

GraphMemory::GraphMemory(const Allocation& wanted) : data_(allocate(wanted)) {
  lasting<ByAddress>()[data_] = this;
}

GraphMemory::~GraphMemory() {
  lasting<ByAddress>().erase(data_);
  after_all_work([retired = retire(data_)] { retired.give_back(engine::at_once); });
}

std::shared_ptr<GraphMemory> GraphMemory::at(const void* data) {
  const auto found = lasting<ByAddress>().find(data);
  return found != lasting<ByAddress>().end() ? found->second->shared_from_this() : nullptr;
}

void GraphMemory::allocate_in(Queue& queue) {
  self_while_live_ = shared_from_this();
  queue.push_brief(
      [data = data_](engine::Stream stream) { engine::observer().on_stream_allocation(data, stream); });
}

void GraphMemory::free_in(Queue* queue) {
  const auto announce = [data = data_](engine::Stream stream) {
    engine::observer().on_stream_free(data, stream);
  };
  queue != nullptr ? queue->push_brief(announce) : announce(engine::at_once);
  self_while_live_ = nullptr;
}

}  // namespace isogrid::cc::runtime
