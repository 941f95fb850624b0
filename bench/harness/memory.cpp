#include "harness/memory.hpp"

#include <cstring>
#include <new>
#include <random>

#include "harness/gpu.hpp"

namespace bench {

constexpr std::align_val_t page{4096};

Memory::Memory(std::size_t bytes)
    : bytes_(bytes), host_(operator new(bytes, page), [](void* memory) { operator delete(memory, page); }) {}

void* Memory::on(Device device) {
  if (device == Device::cpu) return host_.get();
  if (!gpu_) {
    gpu_ = gpu::allocate(bytes_);
    gpu::copy(host_.get(), gpu_.get(), bytes_);
  }
  return gpu_.get();
}

void Memory::spoil(Device device) {
  std::memset(host_.get(), spoiled, bytes_);
  if (device == Device::cuda) gpu::copy(host_.get(), on(device), bytes_);
}

void Memory::fetch(Device device) {
  if (device == Device::cuda) gpu::copy(on(device), host_.get(), bytes_);
}

Array<std::uint8_t> random_bytes(std::size_t size, unsigned seed) {
  Array<std::uint8_t> array(size);
  std::minstd_rand random(seed);
  for (std::uint8_t& value : array.host()) value = static_cast<std::uint8_t>(1 + random() % 255);
  return array;
}

Array<float> random_floats(std::size_t size, unsigned seed) {
  Array<float> array(size);
  std::minstd_rand random(seed);
  std::uniform_real_distribution<float> uniform(0.001F, 1);
  for (float& value : array.host()) value = uniform(random);
  return array;
}

}  // namespace bench
