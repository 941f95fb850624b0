// Prints a hash of the fetches from each kind of texture, which must not depend on how the kernels run.
// With an argument, one thread fetches from a texture that does not exist.
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <vector>

constexpr int threads = 1024;

enum Fetch { one, two, three, layered_line, layered, indexed };

struct Place {
  float x, y, z;
  int whole;    ///< A layer or an index.
  int texture;  ///< Which of two, or negative for a thread that fetches nothing.
};

struct Pair {
  cudaTextureObject_t textures[2];
};

__device__ uint4 fetch_at(cudaTextureObject_t texture, Fetch fetch, Place p) {
  switch (fetch) {
    case one: return tex1D<uint4>(texture, p.x);
    case two: return tex2D<uint4>(texture, p.x, p.y);
    case three: return tex3D<uint4>(texture, p.x, p.y, p.z);
    case layered_line: return tex1DLayered<uint4>(texture, p.x, p.whole);
    case layered: return tex2DLayered<uint4>(texture, p.x, p.y, p.whole);
    default: return tex1Dfetch<uint4>(texture, p.whole);
  }
}

/// Its gangs are warps, and all their lanes name one texture.
__global__ void in_a_line(Pair pair, Fetch fetch, const Place* places, uint4* out) {
  const unsigned i = threadIdx.x;
  if (places[i].texture >= 0) out[i] = fetch_at(pair.textures[0], fetch, places[i]);
}

/// Its gangs are 16 threads of a row, and each lane has its own texture.
__global__ void in_rows(Pair pair, Fetch fetch, const Place* places, uint4* out) {
  const unsigned i = threadIdx.y * blockDim.x + threadIdx.x;
  if (places[i].texture >= 0) out[i] = fetch_at(pair.textures[places[i].texture], fetch, places[i]);
}

std::mt19937 engine;
Place* places;
uint4* results;

int below(std::size_t end) { return static_cast<int>(engine() % end); }

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  printf("%s\n", cudaGetErrorName(error));
  exit(1);
}

float odd_coordinate() {
  const float values[] = {NAN, INFINITY, 0,        1e-42f,      1e-10f, 0.99999994f,
                          1,   2,        1000.37f, 0x1p24f - 1, 3e9f,   3e38f};
  return values[below(std::size(values))] * (below(2) ? 1 : -1);
}

/// Each warp has a style: runs of texel centers, runs between texels, ties of the weights, or scattered.
float coordinate(int thread, int axis, std::size_t size, bool normalized) {
  const int style = thread / 32 % 8, count = size > 0 ? size : 1;
  if (style == 7 && below(2)) return odd_coordinate();
  float texels = (below(1 << 24) * 0x1p-24f * 7 - 3) * count;
  if (style <= 2) texels = (axis == 0 ? thread % 32 + thread / 256 * 3 - 3 : thread / 256) + 0.5f;
  if (style == 2) texels += 0.3f;
  if (style == 3) texels = below(2) * count + (below(2048) - 1024) / 512.0f;
  return normalized ? texels / count : texels;
}

void choose_places(cudaExtent extent, Fetch fetch, bool normalized) {
  for (int i = 0; i < threads; ++i) {
    const int style = i / 32 % 8, wholes = fetch == indexed ? extent.width : extent.depth;
    int whole = style == 7 ? static_cast<int>(engine()) : below(wholes + 4) - 2;
    if (style <= 2) whole = fetch == indexed ? i % 32 + i / 256 * 3 - 3 : i / 256;
    places[i] = {coordinate(i, 0, extent.width, normalized), coordinate(i, 1, extent.height, normalized),
                 coordinate(i, 2, extent.depth, normalized), whole, style % 2 ? below(3) - 1 : 0};
  }
}

/// Floats are mostly of one magnitude, so that every tap counts in a blend.
std::vector<unsigned char> random_texels(std::size_t bytes, const cudaChannelFormatDesc& format) {
  std::vector<unsigned char> texels(bytes);
  for (unsigned char& byte : texels) byte = engine();
  if (format.f != cudaChannelFormatKindFloat) return texels;
  const unsigned singles[] = {0x80000000, 0x00000003, 0x7f7fffff, 0x7f800000,
                              0xff800000, 0x7fa00001, 0xffffffff};
  const unsigned halves[] = {0x8000, 0x0003, 0x7bff, 0x7c00, 0xfc00, 0x7d01, 0xffff};
  const std::size_t size = format.x / 8;
  for (std::size_t at = 0; at < bytes; at += size) {
    texels[at + size - 1] = (texels[at + size - 1] & 0x83) | 0x40;
    if (below(150) == 0) memcpy(&texels[at], (size == 4 ? singles : halves) + below(7), size);
  }
  return texels;
}

struct Layout {
  Fetch fetch;
  cudaResourceType type;
  cudaExtent extent;
};

cudaResourceDesc make_resource(const Layout& layout, const cudaChannelFormatDesc& format) {
  const auto [width, height, depth] = layout.extent;
  const std::size_t row_bytes = width * (format.x + format.y + format.z + format.w) / 8;
  const std::size_t pitch = layout.type == cudaResourceTypePitch2D ? row_bytes / 32 * 32 + 32 : row_bytes;
  const cudaExtent whole = make_cudaExtent(width, height > 0 ? height : 1, depth > 0 ? depth : 1);
  std::vector<unsigned char> texels = random_texels(pitch * whole.height * whole.depth, format);
  cudaResourceDesc resource = {};
  resource.resType = layout.type;
  if (layout.type == cudaResourceTypeArray) {
    const bool has_layers = layout.fetch == layered || layout.fetch == layered_line;
    check(cudaMalloc3DArray(&resource.res.array.array, &format, layout.extent,
                            has_layers ? cudaArrayLayered : 0));
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), pitch, width, whole.height);
    copy.dstArray = resource.res.array.array;
    copy.extent = whole;
    copy.kind = cudaMemcpyHostToDevice;
    check(cudaMemcpy3D(&copy));
    return resource;
  }
  void* data = nullptr;
  check(cudaMalloc(&data, texels.size()));
  check(cudaMemcpy(data, texels.data(), texels.size(), cudaMemcpyHostToDevice));
  if (layout.type == cudaResourceTypeLinear)
    resource.res.linear = {data, format, row_bytes};
  else
    resource.res.pitch2D = {data, format, width, height, pitch};
  return resource;
}

/// The second texture of the pair has a mode for each axis, and may have a border that is no number.
unsigned hash_of_fetches(const Layout& layout, const cudaResourceDesc& resource, cudaTextureDesc sampling) {
  Pair pair;
  for (float& color : sampling.borderColor) color = below(3000) / 1000.0f - 1.5f;
  check(cudaCreateTextureObject(&pair.textures[0], &resource, &sampling, nullptr));
  for (auto& mode : sampling.addressMode) mode = static_cast<cudaTextureAddressMode>(below(4));
  sampling.borderColor[below(4)] = odd_coordinate();
  check(cudaCreateTextureObject(&pair.textures[1], &resource, &sampling, nullptr));

  choose_places(layout.extent, layout.fetch, sampling.normalizedCoords);
  memset(results, 0, 2 * threads * sizeof *results);
  in_a_line<<<1, threads - 5>>>(pair, layout.fetch, places, results);
  in_rows<<<1, dim3(24, threads / 24)>>>(pair, layout.fetch, places, results + threads);
  check(cudaDeviceSynchronize());
  for (const cudaTextureObject_t texture : pair.textures) check(cudaDestroyTextureObject(texture));

  unsigned hash = 0;
  for (int i = 0; i < 2 * threads; ++i)
    for (const unsigned word : {results[i].x, results[i].y, results[i].z, results[i].w})
      hash = (hash ^ hash >> 15) * 1000003 + word;
  return hash;
}

void sweep(const Layout& layout, const cudaChannelFormatDesc& format) {
  const cudaResourceDesc resource = make_resource(layout, format);
  const bool is_float = format.f == cudaChannelFormatKindFloat;
  for (int scaled = 0; scaled <= (!is_float && format.x < 32); ++scaled) {
    for (int linear = 0; linear <= (is_float || scaled); ++linear) {
      printf("fetch %d, %zu x %zu x %zu, kind %d, bits %d %d %d, scaled %d, linear %d:", layout.fetch,
             layout.extent.width, layout.extent.height, layout.extent.depth, format.f, format.x, format.y,
             format.z, scaled, linear);
      for (int setting = 0; setting < 8; ++setting) {
        cudaTextureDesc sampling = {};
        for (auto& mode : sampling.addressMode) mode = static_cast<cudaTextureAddressMode>(setting % 4);
        sampling.normalizedCoords = setting / 4;
        sampling.filterMode = static_cast<cudaTextureFilterMode>(linear);
        sampling.readMode = static_cast<cudaTextureReadMode>(scaled);
        printf(" %08x", hash_of_fetches(layout, resource, sampling));
      }
      printf("\n");
    }
  }
}

void fetch_from_nothing() {
  const cudaResourceDesc resource =
      make_resource({two, cudaResourceTypeArray, {8, 8, 0}}, cudaCreateChannelDesc<float>());
  const cudaTextureDesc sampling = {};
  Pair pair = {};
  check(cudaCreateTextureObject(&pair.textures[0], &resource, &sampling, nullptr));
  for (int i = 0; i < threads; ++i) places[i] = {0, 0, 0, 0, i == 2 * 24 + 21};
  in_rows<<<1, dim3(24, 4)>>>(pair, two, places, results);
  check(cudaDeviceSynchronize());
}

int main(int count, char**) {
  check(cudaMallocManaged(&places, threads * sizeof *places));
  check(cudaMallocManaged(&results, 2 * threads * sizeof *results));
  if (count > 1) fetch_from_nothing();

  constexpr cudaResourceType array = cudaResourceTypeArray;
  // Vectors take sides of up to 65,536 texels, and textures of at least 4 bytes.
  const Layout layouts[] = {{one, array, {1, 0, 0}},
                            {one, array, {37, 0, 0}},
                            {one, array, {65536, 0, 0}},
                            {one, array, {100003, 0, 0}},
                            {two, array, {37, 5, 0}},
                            {two, array, {2, 65535, 0}},
                            {two, cudaResourceTypePitch2D, {35, 6, 0}},
                            {three, array, {33, 4, 3}},
                            {layered_line, array, {37, 0, 3}},
                            {layered, array, {37, 5, 3}},
                            {indexed, cudaResourceTypeLinear, {37, 0, 0}}};
  for (const Layout& layout : layouts)
    for (const auto kind :
         {cudaChannelFormatKindFloat, cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned})
      for (int bits = kind == cudaChannelFormatKindFloat ? 16 : 8; bits <= 32; bits *= 2)
        for (const int channels : {1, 2, 4})
          sweep(layout,
                {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind});
}
