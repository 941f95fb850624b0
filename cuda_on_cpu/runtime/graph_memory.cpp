#include "runtime/graph_memory.hpp"

#include <algorithm>
#include <unordered_map>

namespace isogrid::cc::runtime {
namespace {

struct AllGraphMemory {
  std::unordered_map<const void*, GraphMemory*> by_address;
  std::uint64_t bytes = 0, most_bytes = 0;
};

AllGraphMemory& all() { return lasting<AllGraphMemory>(); }

void give_back_after_all_work(void* data) {
  after_all_work([retired = retire(data)] { retired.give_back(engine::at_once); });
}

bool is_high_water_mark(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

}  // namespace

GraphMemory::GraphMemory(const Allocation& wanted) : data_(allocate(wanted)), bytes_(wanted.bytes) {
  all().by_address[data_] = this;
  all().most_bytes = std::max(all().most_bytes, all().bytes += bytes_);
}

GraphMemory::~GraphMemory() {
  all().by_address.erase(data_);
  all().bytes -= bytes_;
  give_back_after_all_work(data_);
}

std::shared_ptr<GraphMemory> GraphMemory::at(const void* data) {
  const auto found = all().by_address.find(data);
  return found != all().by_address.end() ? found->second->shared_from_this() : nullptr;
}

Work GraphMemory::allocation_work() {
  const auto enqueue = [self = shared_from_this()](Queue& queue) {
    self->self_while_live_ = self;
    queue.push_brief([data = self->data_](engine::Stream stream) {
      engine::observer().on_stream_allocation(data, stream);
    });
  };
  return {cudaGraphNodeTypeMemAlloc, enqueue, shared_from_this()};
}

Work GraphMemory::free_work() {
  const auto self = shared_from_this();
  return {cudaGraphNodeTypeMemFree, [self](Queue& queue) { self->free_in(&queue); }, self};
}

void GraphMemory::free_in(Queue* queue) {
  const auto announce = [data = data_](engine::Stream stream) {
    engine::observer().on_stream_free(data, stream);
  };
  queue != nullptr ? queue->push_brief(announce) : announce(engine::at_once);
  self_while_live_ = nullptr;
}

// It has a pool, so that it outlives a reset as its graph does.
Condition::Condition(std::optional<unsigned> first)
    : value_(static_cast<unsigned*>(
          allocate({.bytes = sizeof(unsigned), .pool = std::make_shared<CUmemPoolHandle_st>()}))),
      first_(first) {
  *value_ = 0;
}

Condition::~Condition() { give_back_after_all_work(value_); }

void Condition::start_in(Queue& queue) const {
  if (first_) queue.push_brief([value = value_, first = *first_](engine::Stream) { *value = first; });
}

unsigned Condition::value_after(Queue& queue) const {
  wait_for_tasks({queue.record()->task});
  return *value_;
}

}  // namespace isogrid::cc::runtime

using namespace isogrid::cc::runtime;

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return with_device([&] {
    require_device(device);
    require(attribute <= cudaGraphMemAttrReservedMemHigh);
    at(static_cast<std::uint64_t*>(value)) = is_high_water_mark(attribute) ? all().most_bytes : all().bytes;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  return with_device([&] {
    require_device(device);
    require(is_high_water_mark(attribute) && at(static_cast<std::uint64_t*>(value)) == 0);
    all().most_bytes = all().bytes;
  });
}

// Nothing is kept in reserve.
cudaError_t cudaDeviceGraphMemTrim(int device) {
  return with_device([&] { require_device(device); });
}
