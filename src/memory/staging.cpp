#include "memory/staging.hpp"

#include <algorithm>
#include <cstring>

#include "isogrid/memory/buffer.hpp"

namespace isogrid::detail {

namespace {

/// Calls `visit(run, done, bytes)` for the runs that hold `count` of the region's bytes from `offset` on.
/// Neither counts padding.
template <class Visit>
void each_run(const Region& region, Index offset, Index count, const Visit& visit) {
  const Index all = region.count() * region.element_bytes();
  const Index row_bytes = region.span_bytes() == all ? all : region.shape().back() * region.element_bytes();
  for (Index done = 0; done < count;) {
    Index row = (offset + done) / row_bytes;
    const Index within = (offset + done) % row_bytes, bytes = std::min(row_bytes - within, count - done);
    std::byte* run = region.data + within;
    for (int axis = region.rank - 2; axis >= 0; row /= region.extents[axis--])
      run += row % region.extents[axis] * region.strides[axis];
    visit(run, done, static_cast<std::size_t>(bytes));
    done += bytes;
  }
}

}  // namespace

Staging::Staging(const Executor& exec, Index bytes)
    : bytes_{bytes}, pinned_{allocate(exec, std::min(bytes, slots * slot_bytes), 1, Space::pinned)} {}

Staging::Piece Staging::claim(Index piece) {
  const Index slot = piece % slots, offset = piece * slot_bytes,
              bytes = std::min(slot_bytes, bytes_ - offset);
  std::shared_ptr<Marker>& last_use = last_uses_.at(static_cast<std::size_t>(slot));
  if (last_use) std::exchange(last_use, nullptr)->sync();
  return {offset,
          {static_cast<std::byte*>(pinned_.get()) + slot * slot_bytes, Space::pinned, 1, bytes, bytes},
          last_use};
}

void Staging::upload(const Executor& exec, const Region& from, std::byte* to) {
  Backend& backend = backend_of(exec);
  for (Index next = 0; next < pieces(); ++next) {
    const Piece piece = claim(next);
    each_run(from, piece.offset, piece.pinned.bytes,
             [&](const std::byte* run, Index done, std::size_t bytes) {
               std::memcpy(piece.pinned.data + done, run, bytes);
             });
    backend.copy(piece.pinned, piece.on_device(to));
    piece.last_use = backend.record(Timing::off);
  }
  backend.tally.count_copy(Space::host, Space::device, bytes_);
}

void Staging::download(const Executor& exec, std::byte* from, const Region& to) {
  Backend& backend = backend_of(exec);
  for (Index next = 0, asked = 0; next < pieces(); ++next) {
    for (; asked < std::min(next + slots, pieces()); ++asked) {
      const Piece ahead = claim(asked);
      backend.copy(ahead.on_device(from), ahead.pinned);
      ahead.last_use = backend.record(Timing::off);
    }
    const Piece piece = claim(next);
    each_run(to, piece.offset, piece.pinned.bytes, [&](std::byte* run, Index done, std::size_t bytes) {
      std::memcpy(run, piece.pinned.data + done, bytes);
    });
  }
  backend.tally.count_copy(Space::device, Space::host, bytes_);
}

}  // namespace isogrid::detail
