#include "application/stand_in_driver.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>
#include <string_view>

// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage, performance-no-int-to-ptr): CUDA's
struct CUctx_st {
  int gpu;
  unsigned long long life = 0;  ///< 0 while it is not active.
};

struct CUstream_st {
  CUctx_st* context;
  unsigned long long life, id;
};

struct CUevent_st {
  CUctx_st* context;
  unsigned long long life, stream_id;  ///< The second is 0 once the event has happened.
};

namespace stand_in {

namespace {

struct Block {
  alignas(256) std::array<std::byte, 1 << 16> bytes;
  CUmemorytype type{};  ///< 0 while it is free.
  int gpu = 0;
};

unsigned long long last_id = 0;
CUctx_st contexts[2] = {{0}, {1}};
std::list<CUstream_st> streams;
std::list<CUevent_st> events;
std::list<Block> blocks;
thread_local std::vector<CUcontext> context_stack;

void require(bool held, const char* otherwise) {
  if (held) return;
  std::fprintf(stderr, "stand-in driver: %s\n", otherwise);
  std::abort();
}

template <class T>
CUresult answer(T* out, std::type_identity_t<T> value) {
  *out = value;
  return CUDA_SUCCESS;
}

CUresult succeed() { return CUDA_SUCCESS; }

CUctx_st& current() {
  require(!context_stack.empty() && context_stack.back()->life != 0, "no context is current");
  record().gpus_called.insert(context_stack.back()->gpu);
  return *context_stack.back();
}

unsigned long long id_of(CUstream stream) {
  thread_local const unsigned long long thread = ++last_id;
  const unsigned long long life = current().life;
  if (stream == CU_STREAM_PER_THREAD) return life << 32 | thread;
  if (stream == nullptr || stream == CU_STREAM_LEGACY) return life << 32;
  require(stream->id != 0 && stream->life == life, "a stream has gone");
  return stream->id;
}

CUevent_st& living(CUevent event) {
  require(event->life == event->context->life, "an event has gone");
  return *event;
}

CUresult use(CUstream stream) {
  id_of(stream);
  return CUDA_SUCCESS;
}

Block* block_at(CUdeviceptr address) {
  const auto found = std::ranges::find_if(blocks, [&](const Block& block) {
    return block.type != 0 &&
           address - reinterpret_cast<CUdeviceptr>(block.bytes.data()) < block.bytes.size();
  });
  return found != blocks.end() ? &*found : nullptr;
}

CUresult allocate(void* out, std::size_t bytes, CUmemorytype type) {
  require(bytes <= sizeof Block::bytes, "an allocation is too large for a stand-in");
  auto block = std::ranges::find(blocks, CUmemorytype{}, &Block::type);
  if (block == blocks.end()) block = blocks.emplace(blocks.end());
  block->type = type;
  block->gpu = current().gpu;
  ++record().live_allocations;
  return answer(static_cast<void**>(out), block->bytes.data());
}

CUresult release(Block* block) {
  require(block != nullptr, "memory is freed twice");
  block->type = {};
  --record().live_allocations;
  return CUDA_SUCCESS;
}

CUresult retain_primary(CUcontext* out, CUdevice gpu) {
  if (contexts[gpu].life == 0) contexts[gpu].life = ++last_id;
  return answer(out, &contexts[gpu]);
}

CUresult attribute(int* value, CUdevice_attribute which, CUdevice gpu) {
  const Model& model = record().models[gpu];
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return answer(value, model.major);
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return answer(value, model.minor);
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED: return answer(value, model.has_pools ? 1 : 0);
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult pointer_attributes(unsigned count, const CUpointer_attribute* asked, void** answers,
                            CUdeviceptr address) {
  const Block* const block = block_at(address);
  for (unsigned i = 0; i < count && block != nullptr; ++i) {
    if (asked[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE) answer(static_cast<unsigned*>(answers[i]), block->type);
    if (asked[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL) answer(static_cast<int*>(answers[i]), block->gpu);
  }
  return CUDA_SUCCESS;
}

CUresult plain_copy(CUdeviceptr to, CUdeviceptr from, std::size_t bytes, CUstream stream) {
  for (const Block* const block : {block_at(to), block_at(from)})
    if (block != nullptr && block->type == CU_MEMORYTYPE_DEVICE && block->gpu != current().gpu)
      return CUDA_ERROR_INVALID_VALUE;
  std::memcpy(reinterpret_cast<void*>(to), reinterpret_cast<void*>(from), bytes);
  record().copies.push_back({});
  return use(stream);
}

CUresult peer_copy(const CUDA_MEMCPY3D_PEER* copy, CUstream stream) {
  for (std::size_t row = 0; row < copy->Height * copy->Depth; ++row)
    std::memcpy(reinterpret_cast<void*>(copy->dstDevice + row * copy->dstPitch),
                reinterpret_cast<void*>(copy->srcDevice + row * copy->srcPitch), copy->WidthInBytes);
  record().copies.push_back({true, copy->srcContext->gpu, copy->dstContext->gpu});
  return use(stream);
}

CUresult synchronize(CUstream stream) {
  const unsigned long long id = id_of(stream);
  for (CUevent_st& event : events)
    if (event.stream_id == id) event.stream_id = 0;
  return CUDA_SUCCESS;
}

template <class Function>
void* erased(Function function) {
  return reinterpret_cast<void*>(+function);
}

void* function_named(std::string_view name) {
  static const std::map<std::string_view, void*> functions{
      {"cuDeviceGetCount", erased([](int* count) { return answer(count, 2); })},
      {"cuDeviceGetAttribute", erased(attribute)},
      {"cuDevicePrimaryCtxRetain", erased(retain_primary)},
      {"cuCtxGetCurrent", erased([](CUcontext* out) {
         return answer(out, context_stack.empty() ? nullptr : context_stack.back());
       })},
      {"cuCtxGetDevice", erased([](CUdevice* out) {
         return context_stack.empty() ? CUDA_ERROR_INVALID_CONTEXT : answer(out, context_stack.back()->gpu);
       })},
      {"cuCtxGetId", erased([](CUcontext context, unsigned long long* id) {
         return context->life == 0 ? CUDA_ERROR_CONTEXT_IS_DESTROYED : answer(id, context->life);
       })},
      {"cuCtxPushCurrent",
       erased([](CUcontext context) { return context_stack.push_back(context), succeed(); })},
      {"cuCtxSetCurrent", erased([](CUcontext context) { return set_device(context->gpu), succeed(); })},
      {"cuCtxPopCurrent", erased([](CUcontext*) { return context_stack.pop_back(), succeed(); })},
      {"cuStreamCreate", erased([](CUstream* out, unsigned) { return answer(out, create_stream()); })},
      {"cuStreamDestroy", erased([](CUstream stream) { return destroy_stream(stream), succeed(); })},
      {"cuStreamGetCtx",
       erased([](CUstream stream, CUcontext* out) { return answer(out, stream->context); })},
      {"cuStreamGetId",
       erased([](CUstream stream, unsigned long long* id) { return answer(id, id_of(stream)); })},
      {"cuStreamIsCapturing", erased([](CUstream stream, CUstreamCaptureStatus* status) {
         return use(stream), answer(status, CU_STREAM_CAPTURE_STATUS_NONE);
       })},
      {"cuStreamSynchronize", erased(synchronize)},
      {"cuStreamWaitEvent",
       erased([](CUstream stream, CUevent event, unsigned) { return living(event), use(stream); })},
      {"cuEventCreate", erased([](CUevent* out, unsigned) {
         return answer(out, &events.emplace_back(CUevent_st{&current(), current().life, 0}));
       })},
      {"cuEventRecord", erased([](CUevent event, CUstream stream) {
         return answer(&living(event).stream_id, id_of(stream));
       })},
      {"cuEventQuery", erased([](CUevent event) {
         return living(event).stream_id == 0 ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
       })},
      {"cuEventSynchronize", erased([](CUevent event) { return answer(&living(event).stream_id, 0); })},
      {"cuEventDestroy", erased([](CUevent event) { return answer(&living(event).stream_id, 0); })},
      {"cuMemAllocFromPoolAsync", erased([](void* out, std::size_t bytes, CUmemoryPool, CUstream stream) {
         return use(stream), allocate(out, bytes, CU_MEMORYTYPE_DEVICE);
       })},
      {"cuMemHostAlloc", erased([](void* out, std::size_t bytes, unsigned) {
         return allocate(out, bytes, CU_MEMORYTYPE_HOST);
       })},
      {"cuMemFreeAsync",
       erased([](CUdeviceptr memory, CUstream stream) { return use(stream), release(block_at(memory)); })},
      {"cuMemFreeHost", erased([](CUdeviceptr memory) { return release(block_at(memory)); })},
      {"cuMemcpyAsync", erased(plain_copy)},
      {"cuMemcpy3DPeerAsync", erased(peer_copy)},
      {"cuPointerGetAttributes", erased(pointer_attributes)},
  };
  const auto found = functions.find(name);
  return found != functions.end() ? found->second : erased(succeed);
}

}  // namespace

Record& record() {
  static Record instance;
  return instance;
}

void set_device(int gpu) {
  context_stack.resize(1);
  retain_primary(context_stack.data(), gpu);
}

int current_gpu() { return context_stack.back()->gpu; }

CUstream create_stream() {
  auto stream = std::ranges::find(streams, 0ULL, &CUstream_st::id);
  if (stream == streams.end()) stream = streams.emplace(streams.end());
  *stream = {&current(), current().life, ++last_id};
  return &*stream;
}

void destroy_stream(CUstream stream) {
  require(stream->id != 0 && stream->life == stream->context->life, "a stream is destroyed twice");
  stream->id = 0;
}

void reset_device() {
  CUctx_st& context = current();
  for (Block& block : blocks)
    if (block.type == CU_MEMORYTYPE_HOST && block.gpu == context.gpu) release(&block);
  context.life = 0;
}

void finish_all_work() {
  for (CUevent_st& event : events) event.stream_id = 0;
}

}  // namespace stand_in

extern "C" CUresult cuDriverGetVersion(int* version) { return stand_in::answer(version, CUDA_VERSION); }

extern "C" CUresult cuGetProcAddress_v2(const char* symbol, void** pfn, int, cuuint64_t,
                                        CUdriverProcAddressQueryResult*) {
  return stand_in::answer(pfn, stand_in::function_named(symbol));
}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage, performance-no-int-to-ptr)
