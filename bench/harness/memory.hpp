#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

namespace bench {

enum class Device { cpu, cuda };

/// Page-aligned bytes on the host, with a twin on the GPU that is made from them when first asked for.
class Memory {
 public:
  /// NaN as a float, so that no comparison passes on an element that a contender left out.
  static constexpr std::uint8_t spoiled = 0xFF;

  explicit Memory(std::size_t bytes);

  void* on(Device device);
  std::size_t bytes() const { return bytes_; }

  /// Overwrites what the previous contender left on `device`.
  void spoil(Device device);
  /// Waits for `device` and brings its bytes to the host.
  void fetch(Device device);

 private:
  std::size_t bytes_;
  std::shared_ptr<void> host_;
  std::shared_ptr<void> gpu_;
};

/// All contenders of a workload share its arrays, so that none gains from where its memory lies.
template <class T>
class Array : public Memory {
 public:
  explicit Array(std::size_t size) : Memory(size * sizeof(T)) {}

  T* data(Device device = Device::cpu) { return static_cast<T*>(on(device)); }
  std::size_t size() const { return bytes() / sizeof(T); }
  std::span<T> host() { return {data(), size()}; }
};

/// A device's own T, which is made from `make(device)` when it is first asked for. `make` is a lambda, and
/// each has its own.
template <class T, class Make>
T& made_once(Device device, Make make) {
  static std::optional<T> made[2];
  std::optional<T>& own = made[static_cast<int>(device)];
  return own ? *own : own.emplace(make(device));
}

/// Values from 1 to 255, the same on every run. Zeros would flatter a GPU, which moves them with less power.
Array<std::uint8_t> random_bytes(std::size_t size, unsigned seed = 1);

/// Values from 0.001 to 1, the same on every run.
Array<float> random_floats(std::size_t size, unsigned seed = 1);

}  // namespace bench
