#pragma once

#include "isogrid/chain/sinks/fork.hpp"
#include "isogrid/chain/sinks/planar.hpp"
#include "isogrid/memory/buffer.hpp"
#include "isogrid/memory/copy.hpp"

namespace isogrid {

namespace detail {

/// Throws ShapeError unless the length is positive.
Extents<4> ring_extents(Index length, Extents<3> frame);

/// Counts a frame as written only once the whole launch has been accepted.
template <class Slots>
struct NextFrame : Slots {
  Index* written;

  template <class Value>
  Slots bind(Binding& binding, const Shape& shape) const {
    Slots slots = Slots::template bind<Value>(binding, shape);
    binding.require_no_capture("a FrameRing moves on to another slot for each frame");
    binding.count_on_success(*written);
    return slots;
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

  /// The sink for one `transform`, which replaces the oldest frame.
  auto next() & {
    const Index slot = written_ % length_;
    const auto both = to_all(planar(slots_.view()[slot]), planar(slots_.view()[slot + length_]));
    return detail::NextFrame<std::remove_const_t<decltype(both)>>{both, &written_};
  }

  /// `{length, channels, rows, cols}`, dense. Ask again after each frame.
  View<const T, 4> frames() const& { return slots_.view().slice(0, written_ % length_, length_); }
  void frames() const&& = delete;

 private:
  Index length_, written_ = 0;
  Buffer<T, 4> slots_;
};

}  // namespace isogrid
