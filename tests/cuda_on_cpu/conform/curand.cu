// flags: -lcurand
// cuRAND's sequences. Bits and uniform numbers are shown exactly, and the others to the digits that a GPU's fast
// functions leave alike.
#include <curand_kernel.h>

#include <cstdio>
#include <cstring>
#include <vector>

constexpr int threads = 64;

struct Draws {
  unsigned bits[8];
  float uniform;
  double uniform_double;
  float rough[6];
  double fine[6];
  unsigned poisson[2];
};

template <class State>
__global__ void draw(unsigned long long seed, Draws* all) {
  const unsigned long long id = threadIdx.x;
  Draws& d = all[id];
  State s;
  curand_init(seed, id * id * id * id * id * id * id * id * id, id % 2 ? id : id << 57, &s);
  for (int i = 0; i < 5; ++i) d.bits[i] = curand(&s);
  skipahead(id * 1000003, &s), d.bits[5] = curand(&s);
  skipahead_sequence(~id, &s), d.bits[6] = curand(&s);
  d.uniform = curand_uniform(&s), d.uniform_double = curand_uniform_double(&s);
  d.rough[0] = curand_normal(&s), d.rough[1] = curand_normal2(&s).y, d.rough[2] = curand_normal(&s);
  d.rough[3] = curand_log_normal(&s, 0.1f, 0.2f), d.rough[4] = curand_normal(&s), d.rough[5] = curand_log_normal2(&s, 0, 0.5f).x;
  d.fine[0] = curand_normal_double(&s), d.fine[1] = curand_normal2_double(&s).y, d.fine[2] = curand_normal_double(&s);
  d.fine[3] = curand_log_normal_double(&s, 0.1, 0.2), d.fine[4] = curand_normal_double(&s), d.fine[5] = curand_log_normal2_double(&s, 0, 0.5).y;
  d.poisson[0] = curand_poisson(&s, 7.5), d.poisson[1] = curand_poisson(&s, 10000);
  d.bits[7] = curand(&s);
}

__global__ void draw_four(Draws* all) {
  Draws& d = all[threadIdx.x];
  curandStatePhilox4_32_10_t s;
  curand_init(9, threadIdx.x, threadIdx.x, &s);
  const uint4 bits = curand4(&s);
  d = {{bits.x, bits.y, bits.z, bits.w}};
  d.uniform = curand_uniform4(&s).z, d.uniform_double = curand_uniform2_double(&s).y + curand_uniform4_double(&s).z;
  d.rough[0] = curand_normal4(&s).w, d.rough[1] = curand_log_normal4(&s, 0, 0.5f).z;
  d.fine[0] = curand_normal4_double(&s).z, d.fine[1] = curand_log_normal4_double(&s, 0, 0.5).w;
  d.bits[4] = curand(&s);
}

unsigned hash_of(const void* data, size_t bytes, unsigned hash = 2166136261) {
  for (size_t i = 0; i < bytes; ++i) hash = (hash ^ static_cast<const unsigned char*>(data)[i]) * 16777619;
  return hash;
}

void show(const char* title, const Draws* all) {
  cudaDeviceSynchronize();
  unsigned hash = 0;
  for (const Draws* d = all; d < all + threads; ++d)
    hash = hash_of(d->bits, sizeof d->bits, hash_of(&d->uniform, 4, hash_of(&d->uniform_double, 8, hash_of(d->poisson, 8, hash))));
  const Draws& d = all[3];
  printf("%s: %08x; %u %a %a;", title, hash, d.bits[0], d.uniform, d.uniform_double);
  for (float x : d.rough) printf(" %.3f", x);
  for (double x : d.fine) printf(" %.10f", x);
  printf(" %u %u\n", d.poisson[0], d.poisson[1]);
}

void generate(curandRngType_t type, bool on_host, void* memory) {
  curandGenerator_t g;
  on_host ? curandCreateGeneratorHost(&g, type) : curandCreateGenerator(&g, type);
  auto *const bits = static_cast<unsigned*>(memory);
  auto *const floats = static_cast<float*>(memory);
  auto *const doubles = static_cast<double*>(memory);
  const auto exact = [&](const char* what, curandStatus_t status, size_t bytes) {
    cudaDeviceSynchronize();
    printf("  %s: %d %08x\n", what, status, hash_of(memory, bytes));
  };
  const auto rough = [&](const char* what, curandStatus_t status, auto* values, size_t count) {
    cudaDeviceSynchronize();
    printf("  %s: %d %.3f %.3f %.3f\n", what, status, values[0], values[count / 2], values[count - 1]);
  };
  printf("generator %d on the %s\n", type, on_host ? "host" : "device");
  exact("unseeded", curandGenerate(g, bits, 7), 28);
  curandSetPseudoRandomGeneratorSeed(g, 0x123456789abcdef);
  exact("bits", curandGenerate(g, bits, 270001), 4 * 270001);
  exact("uniform", curandGenerateUniform(g, floats, 5003), 4 * 5003);
  exact("uniform doubles", curandGenerateUniformDouble(g, doubles, 5002), 8 * 5002);
  rough("normal", curandGenerateNormal(g, floats, 9000, 1, 2), floats, 9000);
  rough("normal doubles", curandGenerateNormalDouble(g, doubles, 9000, 1, 2), doubles, 9000);
  rough("log normal", curandGenerateLogNormal(g, floats, 10, 0, 0.5), floats, 10);
  rough("log normal doubles", curandGenerateLogNormalDouble(g, doubles, 10, 0, 0.5), doubles, 10);
  exact("bits again", curandGenerate(g, bits, 5000), 4 * 5000);
  curandSetGeneratorOffset(g, 0x100000003ULL);
  exact("at an offset", curandGenerate(g, bits, 5000), 4 * 5000);
  curandSetPseudoRandomGeneratorSeed(g, 5);
  exact("seeded anew", curandGenerateUniformDouble(g, doubles, 5000), 8 * 5000);
  printf("  an odd count: %d, long long: %d, dimensions: %d\n", curandGenerateNormal(g, floats, 3, 0, 1),
         curandGenerateLongLong(g, static_cast<unsigned long long*>(memory), 2), curandSetQuasiRandomGeneratorDimensions(g, 2));
  for (double lambda : {3.0, 100.0, 5000.0}) {
    constexpr int count = 40000;
    curandGeneratePoisson(g, bits, count, lambda);
    cudaDeviceSynchronize();
    double sum = 0, squares = 0;
    for (int i = 0; i < count; ++i) sum += bits[i], squares += (bits[i] - lambda) * (bits[i] - lambda);
    printf("  Poisson %g has its mean and variance: %d %d\n", lambda, fabs(sum / count - lambda) < 5 * sqrt(lambda / count), fabs(squares / count / lambda - 1) < 0.05);
  }
  curandDestroyGenerator(g);
}

int main() {
  Draws* all;
  cudaMallocManaged(&all, 4 * 270001);
  draw<curandState><<<1, threads>>>(0xfedcba9876543210, all), show("XORWOW", all);
  draw<curandStatePhilox4_32_10_t><<<1, threads>>>(0xfedcba9876543210, all), show("Philox", all);
  draw_four<<<1, threads>>>(all), show("Philox by fours", all);
  for (auto type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10})
    for (bool on_host : {false, true}) generate(type, on_host, all);
}
