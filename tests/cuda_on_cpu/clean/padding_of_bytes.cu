// Bytes of padding that change their place, and real bytes that look like them.
#include "expect.cuh"

using Byte = unsigned char;
constexpr int side = 8, width = 5;

__global__ void draw(Byte* image, Byte shade) {
  if (threadIdx.x < width) image[threadIdx.y * side + threadIdx.x] = shade;
}

__global__ void copy_and_mask(const Byte* from, Byte* to, Byte* before, Byte* after) {
  const int own = threadIdx.y * side + threadIdx.x;
  before[own] = 255;
  to[own] = from[own];
  after[own] = 255;
}

__global__ void transpose(const Byte* from, Byte* to) {
  __shared__ Byte tile[side][side + 1];
  tile[threadIdx.y][threadIdx.x] = from[threadIdx.y * side + threadIdx.x];
  __syncthreads();
  to[threadIdx.y * side + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

// Each thread holds real bytes and padding at once.
__global__ void transpose_by_rows(const Byte* from, Byte* to) {
  Byte row[side];
  for (int col = 0; col < side; ++col) row[col] = from[threadIdx.x * side + col];
  for (int col = 0; col < side; ++col) to[col * side + threadIdx.x] = row[col];
}

__global__ void add_up(const Byte* image, int* total) { atomicAdd(total, image[threadIdx.x]); }

void expect_rows_of(Byte shade, const Byte* image, int rows) {
  int* const total = zeros<int>(1);
  add_up<<<1, rows * side>>>(image, total);
  expect(total, shade * rows * side);
}

int main() {
  const dim3 pixels{side, side};
  const auto fresh = [] { return unwritten<Byte>(side * side); };
  for (const Byte shade : {7, 0xA5, 0xFF}) {
    Byte *const image = fresh(), *const before = fresh(), *const after = fresh();
    draw<<<1, pixels>>>(image, shade);
    copy_and_mask<<<1, pixels>>>(image, fresh(), before, after);
    expect_rows_of(255, before, side), expect_rows_of(255, after, side);

    Byte *const by_tile = fresh(), *const by_rows = fresh();
    transpose<<<1, pixels>>>(image, by_tile);
    transpose_by_rows<<<1, side>>>(image, by_rows);
    expect_rows_of(shade, by_tile, width), expect_rows_of(shade, by_rows, width);
  }
  return finish();
}
