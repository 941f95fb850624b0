#pragma once

#include "isogrid/memory/buffer.hpp"
#include "isogrid/memory/copy.hpp"
#include "isogrid/steps/sinks/fork.hpp"
#include "isogrid/steps/sinks/planar.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError unless the length is positive.
Extents<4> ring_extents(Index length, Extents<3> frame);

template <class T>
using TwoSlots = Fork<Planar<T, 3>, Planar<T, 3>>;

/// Finds its slots at each launch, and counts a frame as written only once the launch has been accepted.
template <class T>
struct NextFrame : TwoSlots<T> {
  View<T, 4> ring;
  Index* written;

  template <class Value>
  auto bind(Binding& binding, const Shape& shape) const {
    const Index length = ring.extent(0) / 2, slot = *written % length;
    const auto both =
        TwoSlots<T>{{}, {{}, ring[slot]}, {{}, ring[slot + length]}}.template bind<Value>(binding, shape);
    binding.require_no_capture("a FrameRing moves on to another slot for each frame");
    binding.count_on_success(*written);
    return both;
  }
};

}  // namespace detail

/// The last few frames of a video, for a model that takes them as one tensor, oldest first. Each frame is
/// written to two slots of a buffer of twice the length, so the latest ones are always adjacent and nothing
/// is ever shifted.
template <class T>
class FrameRing {
 public:
  /// `frame` is `{channels, rows, cols}`. Frames not yet written are 0.
  FrameRing(const Executor& exec, Index length, Extents<3> frame)
      : length_{length}, slots_{exec, detail::ring_extents(length, frame)} {
    fill(exec, slots_.view(), T{});
  }

  /// The sink that replaces the oldest frame, each time that it is used. It borrows the ring.
  detail::NextFrame<T> next() & { return {{}, slots_.view(), &written_}; }

  /// `{length, channels, rows, cols}`, dense. Ask again after each frame.
  View<const T, 4> frames() const& { return slots_.view().slice(0, written_ % length_, length_); }
  void frames() const&& = delete;

 private:
  Index length_, written_ = 0;
  Buffer<T, 4> slots_;
};

}  // namespace isogrid
