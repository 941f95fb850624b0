// Code from before Volta, which counts on the lanes of a warp to move together.
#include <cstdio>

#ifdef PLAIN
using Cell = int;
#else
using Cell = volatile int;
#endif

__managed__ int total, scanned[64], shifted[32], uneven[32];

__device__ void add_down(Cell* sums, int t) {
  int own = sums[t];
  for (int half = 32; half > 0; half /= 2) sums[t] = own = own + sums[t + half];
}

__global__ void old_ways() {
  __shared__ Cell sums[64], scan[64], cells[33];
  const int t = threadIdx.x, lane = t % 32;
  sums[t] = t + 1;
  scan[t] = 1;
  __syncthreads();
  if (t < 32) add_down(sums, t);
  if (t == 0) total = sums[0];

  for (int step = 1; step < 32; step *= 2)
    if (lane >= step) scan[t] += scan[t - step];
  scanned[t] = scan[t];
  if (t >= 32) return;

  // Lanes join this loop one by one, and leave the next one by one.
  cells[t] = t;
  for (int round = 31; round >= 0; --round)
    if (t >= round && t < 31) cells[t] = cells[t + 1];
  shifted[t] = cells[t];
  cells[t] = 0;
  int left = t;
  while (left-- > 0) cells[t] = cells[t] + 1;
  uneven[t] = cells[31 - t];
}

int main() {
  old_ways<<<1, 64>>>();
  cudaDeviceSynchronize();
  printf("%d %d %d %d %d %d\n", total, scanned[31], scanned[40], shifted[0], uneven[0], uneven[30]);
}
