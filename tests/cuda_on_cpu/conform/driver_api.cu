// flags: -lcuda
// Contexts, memory, virtual memory, arrays and launches through the driver API, beside the runtime.
#include <cuda.h>
#include <cudaTypedefs.h>
#include <dlfcn.h>

#include <cstdio>
#include <numeric>
#include <thread>
#include <vector>

const char* name_of(CUresult result) {
  const char* name = "unknown";
  cuGetErrorName(result, &name);
  return name;
}
#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, name_of(__VA_ARGS__))
#define MUST(...) if (const CUresult e = __VA_ARGS__) printf("line %d: %s\n", __LINE__, name_of(e))

__global__ void add(char small, int* p, double amount) { p[threadIdx.x] += small + static_cast<int>(amount); }
__global__ void fetch(cudaTextureObject_t texture, float* out) { out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, 1.5f); }

CUcontext current() {
  CUcontext context;
  MUST(cuCtxGetCurrent(&context));
  return context;
}

CUfunction function_of(const void* kernel) {
  cudaFunction_t function = nullptr;
  cudaGetFuncBySymbol(&function, kernel);
  return function;
}

void print(const char* title, CUdeviceptr from, int count) {
  std::vector<int> values(count);
  MUST(cuMemcpyDtoH(values.data(), from, count * sizeof(int)));
  printf("%s:", title);
  for (int value : values) printf(" %x", value);
  puts("");
}

void contexts() {
  CUdevice device;
  CUdeviceptr memory;
  CUcontext first, second, popped, primary;
  SHOW(cuDeviceGet(&device, 0));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 1));
  MUST(cuDeviceGet(&device, 0));
  for (auto attribute : {CU_DEVICE_ATTRIBUTE_WARP_SIZE, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED}) {
    int value;
    MUST(cuDeviceGetAttribute(&value, attribute, device));
    printf("attribute %d: %d\n", attribute, value);
  }
  SHOW(cuMemAlloc(&memory, 4));
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxPopCurrent(&popped));
  MUST(cuCtxCreate(&first, nullptr, CU_CTX_SCHED_YIELD, device));
  MUST(cuCtxCreate(&second, nullptr, 0, device));
  MUST(cuMemAlloc(&memory, 4));
  MUST(cuCtxPopCurrent(&popped));
  unsigned flags;
  MUST(cuCtxGetFlags(&flags));
  printf("stack: %d %d, flags %u\n", popped == second, current() == first, flags & CU_CTX_SCHED_MASK);
  std::thread{[] { printf("another thread has none: %d\n", current() == nullptr); }}.join();
  MUST(cuPointerGetAttribute(&popped, CU_POINTER_ATTRIBUTE_CONTEXT, memory));
  printf("the memory is the second's: %d\n", popped == second);
  MUST(cuCtxDestroy(second));
  SHOW(cuPointerGetAttribute(&popped, CU_POINTER_ATTRIBUTE_CONTEXT, memory));
  MUST(cuCtxDestroy(first));
  int is_active;
  MUST(cuDevicePrimaryCtxGetState(device, &flags, &is_active));
  printf("none is left: %d, and the primary one is active: %d\n", current() == nullptr, is_active);
  cudaFree(nullptr);
  MUST(cuDevicePrimaryCtxRetain(&primary, device));
  printf("the runtime's is the primary one: %d\n", current() == primary);
  SHOW(cuMemAlloc(&memory, 0));
  printf("the runtime's last error: %s\n", cudaGetErrorName(cudaGetLastError()));
}

void pointers() {
  CUdeviceptr device, managed, start;
  void* pinned;
  size_t bytes;
  int ordinary;
  MUST(cuMemAlloc(&device, 100));
  MUST(cuMemAllocManaged(&managed, 100, CU_MEM_ATTACH_GLOBAL));
  MUST(cuMemAllocHost(&pinned, 100));
  MUST(cuMemGetAddressRange(&start, &bytes, device + 7));
  printf("range: %d %zu\n", start == device, bytes);
  SHOW(cuMemGetAddressRange(&start, &bytes, (CUdeviceptr)&ordinary));
  for (CUdeviceptr pointer : {device, managed, (CUdeviceptr)pinned, (CUdeviceptr)&ordinary}) {
    unsigned type = 9, is_managed = 0x7700, mapped = 0x7700;
    int ordinal = 9;
    CUdeviceptr on_device = 9;
    void* on_host = &type;
    CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_MAPPED,
                                        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_HOST_POINTER};
    void* values[] = {&type, &is_managed, &mapped, &ordinal, &on_device, &on_host};
    MUST(cuPointerGetAttributes(6, attributes, values, pointer));
    printf("pointer: %u %x %x %d %d %d\n", type, is_managed, mapped, ordinal, on_device == pointer, on_host == (void*)pointer);
  }
  MUST(cuMemFree(device));
  MUST(cuMemFree(managed));
  MUST(cuMemFreeHost(pinned));
}

void copies_and_launches() {
  CUdeviceptr memory;
  CUstream stream;
  CUevent done;
  MUST(cuMemAlloc(&memory, 32));
  MUST(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
  MUST(cuEventCreate(&done, CU_EVENT_DISABLE_TIMING));
  MUST(cuMemsetD32(memory, 0x10, 8));
  MUST(cuMemsetD16Async(memory + 2, 0xabcd, 2, stream));
  MUST(cuMemsetD2D8(memory + 17, 8, 0xee, 2, 2));
  SHOW(cuMemsetD32(memory + 2, 0, 1));
  SHOW(cuMemsetD32(memory, 0, 1 << 28));
  print("filled", memory, 8);

  int host[4][3];
  std::iota(&host[0][0], &host[0][0] + 12, 0);
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = host, copy.srcPitch = 12, copy.srcXInBytes = 4, copy.srcY = 1;
  copy.dstMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstDevice = memory, copy.dstPitch = 16;
  copy.WidthInBytes = 8, copy.Height = 2;
  MUST(cuMemcpy2D(&copy));
  copy.dstPitch = 4;
  SHOW(cuMemcpy2D(&copy));
  print("copied", memory, 8);

  struct {
    char small;
    CUdeviceptr p;
    double amount;
  } packed{1, memory, 0x100};
  size_t bytes = sizeof packed;
  void* arguments[] = {&packed.small, &packed.p, &packed.amount};
  void* extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes, CU_LAUNCH_PARAM_END};
  CUfunction function = function_of((void*)add);
  MUST(cuLaunchKernel(function, 1, 1, 1, 2, 1, 1, 0, stream, arguments, nullptr));
  MUST(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, extra));
  SHOW(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, extra));
  SHOW(cuLaunchKernel(function, 1, 1, 1, 2048, 1, 1, 0, stream, arguments, nullptr));
  SHOW(cuLaunchKernel(nullptr, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr));
  CUgraph graph;
  CUgraphExec instance;
  MUST(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  MUST(cuMemcpyDtoDAsync(memory + 8, memory, 4, stream));
  MUST(cuStreamEndCapture(stream, &graph));
  MUST(cuGraphInstantiate(&instance, graph, 0));
  MUST(cuGraphLaunch(instance, stream));
  MUST(cuEventRecord(done, stream));
  MUST(cuEventSynchronize(done));
  print("launched", memory, 3);
  int most;
  MUST(cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
  printf("most threads: %d\n", most);
}

void textures() {
  const unsigned char texels[2][4] = {{1, 2, 3, 4}, {0, 51, 102, 255}};
  const CUDA_ARRAY_DESCRIPTOR shape{4, 2, CU_AD_FORMAT_UNSIGNED_INT8, 1};
  CUDA_RESOURCE_DESC resource{};
  MUST(cuArrayCreate(&resource.res.array.hArray, &shape));
  CUDA_MEMCPY2D copy{};
  copy.srcMemoryType = CU_MEMORYTYPE_HOST, copy.srcHost = texels, copy.srcPitch = 4;
  copy.dstMemoryType = CU_MEMORYTYPE_ARRAY, copy.dstArray = resource.res.array.hArray;
  copy.WidthInBytes = 4, copy.Height = 2;
  MUST(cuMemcpy2D(&copy));
  const CUDA_TEXTURE_DESC sampling{};
  CUtexObject texture;
  MUST(cuTexObjectCreate(&texture, &resource, &sampling, nullptr));
  float* out;
  cudaMallocManaged(&out, 16);
  fetch<<<1, 4>>>(texture, out);
  MUST(cuCtxSynchronize());
  printf("texels: %g %g %g %g\n", out[0], out[1], out[2], out[3]);
  MUST(cuTexObjectDestroy(texture));
  MUST(cuArrayDestroy(resource.res.array.hArray));
}

void virtual_memory() {
  CUmemAllocationProp properties{CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t granule;
  CUdeviceptr start;
  CUmemGenericAllocationHandle first, second, again;
  MUST(cuMemGetAllocationGranularity(&granule, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  printf("granule: %zu\n", granule);
  SHOW(cuMemCreate(&first, 4096, &properties, 0));
  MUST(cuMemAddressReserve(&start, 4 * granule, 0, 0, 0));
  MUST(cuMemCreate(&first, granule, &properties, 0));
  MUST(cuMemCreate(&second, granule, &properties, 0));
  MUST(cuMemMap(start, granule, 0, first, 0));
  SHOW(cuMemMap(start, granule, 0, second, 0));
  SHOW(cuMemSetAccess(start, 2 * granule, &access, 1));
  MUST(cuMemSetAccess(start, granule, &access, 1));
  MUST(cuMemsetD32(start, 0x11, granule / 4));
  MUST(cuMemMap(start + granule, granule, 0, second, 0));
  MUST(cuMemMap(start + 2 * granule, granule, 0, first, 0));
  MUST(cuMemRelease(second));
  MUST(cuMemSetAccess(start + granule, 2 * granule, &access, 1));
  MUST(cuMemsetD32(start + granule, 0x22, granule / 4));
  add<<<1, 2>>>(0, reinterpret_cast<int*>(start + granule) - 1, 0x100);
  print("across two mappings", start + granule - 8, 4);
  print("the first again", start + 3 * granule - 8, 2);
  MUST(cuMemRetainAllocationHandle(&again, (void*)(start + 2 * granule + 5)));
  unsigned long long flags;
  MUST(cuMemGetAccess(&flags, &properties.location, start));
  printf("same handle: %d, access %llu\n", again == first, flags);
  SHOW(cuMemAddressFree(start, 4 * granule));
  SHOW(cuMemFree(start));
  MUST(cuMemUnmap(start, 3 * granule));
  MUST(cuMemRelease(first));
  MUST(cuMemRelease(again));
  MUST(cuMemAddressFree(start, 4 * granule));
}

void by_name() {
  const auto look_up = (PFN_cuGetProcAddress_v12000)dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuGetProcAddress_v2");
  void* function;
  CUdriverProcAddressQueryResult found;
  SHOW(look_up("cuNothing", &function, 12000, 0, &found));
  printf("found: %d\n", found);
  MUST(look_up("cuDeviceGetCount", &function, 12000, 0, &found));
  int count = 0;
  MUST(((PFN_cuDeviceGetCount_v2000)function)(&count));
  cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &function, 12000, cudaEnableDefault);
  CUcontext context;
  MUST(((PFN_cuCtxGetCurrent_v4000)function)(&context));
  printf("by name: %d %d\n", count, context == current());
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  contexts(), pointers(), copies_and_launches(), textures(), virtual_memory(), by_name();
}
