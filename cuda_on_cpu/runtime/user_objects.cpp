// Objects of the program that live as long as a graph, an instance or the program refers to them.

#include <climits>
#include <set>

#include "runtime/graph_nodes.hpp"

using namespace isogrid::cc::runtime;

struct CUuserObject_st : std::enable_shared_from_this<CUuserObject_st> {
  CUuserObject_st(void* own_data, cudaHostFn_t own_destroy) : data(own_data), destroy(own_destroy) {
    live().insert(this);
  }
  CUuserObject_st(const CUuserObject_st&) = delete;
  CUuserObject_st& operator=(const CUuserObject_st&) = delete;
  ~CUuserObject_st() {
    live().erase(this);
    add_task(
        {Job::Kind::host_function, [data = data, destroy = destroy](const LetOthersAct&) { destroy(data); }},
        unfinished_tasks());
  }

  static std::set<const CUuserObject_st*>& live() { return lasting<std::set<const CUuserObject_st*>>(); }

  void retain(unsigned count) {
    references += count;
    self_while_referred_to = shared_from_this();
  }

  void release(unsigned count) {
    require(count <= references);
    references -= count;
    if (references == 0) self_while_referred_to = nullptr;
  }

  void* data;
  cudaHostFn_t destroy;
  std::uint64_t references = 0;  ///< The program's own.
  std::shared_ptr<CUuserObject_st> self_while_referred_to;
};

namespace {

std::shared_ptr<CUuserObject_st> object_at(cudaUserObject_t handle, unsigned count) {
  require(CUuserObject_st::live().contains(handle) && count > 0 && count <= INT_MAX);
  return handle->shared_from_this();
}

}  // namespace

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags) {
  return with_device([&] {
    require(object != nullptr && destroy != nullptr && references > 0 && references <= INT_MAX &&
            flags == cudaUserObjectNoDestructorSync);
    const auto made = std::make_shared<CUuserObject_st>(data, destroy);
    made->retain(references);
    *object = made.get();
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return with_device([&] { object_at(object, count)->retain(count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return with_device_to_release([&] { object_at(object, count)->release(count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return with_device([&] {
    auto& retained = graphs()[graph].user_objects;
    const auto shared = object_at(object, count);
    require(flags <= cudaGraphUserObjectMove);
    if (flags == cudaGraphUserObjectMove) shared->release(count);
    retained[shared] += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return with_device_to_release([&] {
    auto& retained = graphs()[graph].user_objects;
    const auto found = retained.find(object_at(object, count));
    require(found != retained.end() && count <= found->second);
    found->second -= count;
    if (found->second == 0) retained.erase(found);
  });
}
