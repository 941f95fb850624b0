#pragma once

#include <array>
#include <cstddef>
#include <memory>

#include "isogrid/memory/executor.hpp"

namespace isogrid::detail {

/// Moves one array between the host and a device through a ring of pinned slots: the bus carries one slot
/// while the host copies the next, and an array of any size pins at most 32 MiB.
class Staging {
 public:
  /// For an array of that many bytes, which is dense on the device.
  Staging(const Executor& exec, Index bytes);

  /// `from` may be changed as soon as this returns; the device gets the bytes in the order of the stream.
  void upload(const Executor& exec, const Region& from, std::byte* to);
  /// Waits for the bytes.
  void download(const Executor& exec, std::byte* from, const Region& to);

 private:
  static constexpr Index slot_bytes = Index{4} << 20, slots = 8;

  struct Piece {
    Index offset;
    Rows pinned;
    std::shared_ptr<Marker>& last_use;

    Rows on_device(std::byte* array) const {
      return {array + offset, Space::device, 1, pinned.bytes, pinned.bytes};
    }
  };

  Index pieces() const { return divide_up(bytes_, slot_bytes); }
  /// Waits until the bus is done with its slot.
  Piece claim(Index piece);

  Index bytes_;
  std::shared_ptr<void> pinned_;
  std::array<std::shared_ptr<Marker>, slots> last_uses_;
};

}  // namespace isogrid::detail
