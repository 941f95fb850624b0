#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "isogrid/patterns/grid/kernels.hpp"

// Several transforms as one kernel. Each keeps the body and the grid that it would have alone; their blocks
// lie end to end along x, and a block has the threads and the shared memory of the most demanding.
namespace isogrid::detail {

/// Turns a number into a position among so many, with x running fastest.
class Unflatten {
 public:
  explicit Unflatten(Dim3 size)
      : size_{size}, x_{static_cast<std::uint32_t>(size.x)}, y_{static_cast<std::uint32_t>(size.y)} {}

  ISOGRID_HD ISOGRID_INLINE Dim3 size() const { return size_; }

  /// Past the end, z is too.
  ISOGRID_HD ISOGRID_INLINE Dim3 operator()(int number) const {
    const auto row = static_cast<int>(x_.quotient(number)), layer = static_cast<int>(y_.quotient(row));
    Dim3 position;
    position.x = number - row * size_.x;
    position.y = row - layer * size_.y;
    position.z = layer;
    return position;
  }

 private:
  Dim3 size_;
  Divisor x_, y_;
};

struct NoBodies {
  static constexpr bool starts_early = true;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread&) const {}
};

template <class Earlier, class Body>
struct BodyAfter {
  static constexpr bool starts_early = StartsEarly<Earlier> && StartsEarly<Body>;

  Earlier earlier;
  int first_block;
  Unflatten blocks, threads;
  Body body;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& t) const {
    if (t.block_idx().x < first_block) return earlier(t);
    Place place = place_of(t);
    place.grid_dim = blocks.size();
    place.block_dim = threads.size();
    place.block_idx = blocks(t.block_idx().x - first_block);
    place.thread_idx = threads(t.thread_idx().x);
    Thread own{place};
    if (place.thread_idx.z < place.block_dim.z) body(own);
  }
};

template <class Exec, class Bodies>
void transform_beside(const Exec& exec, const Grid& whole, const Bodies& bodies) {
  static_assert(
      sizeof(Bodies) <= 32'764,
      "isogrid: these chains and their lists overfill a kernel's parameters; launch them in two groups");
  launch_grid(exec, "transform", whole, bodies);
}

/// Adds each job, which has a `chain` that is one kernel and a `sink`, to the grid and the bodies so far.
template <class Exec, class Bodies, class Job, class... Later>
void transform_beside(const Exec& exec, const Grid& so_far, const Bodies& bodies, const Job& job,
                      const Later&... later) {
  const Shape& shape = job.chain.steps.shape();
  const bool empty = shape.empty();
  const auto add = [&]<class Body>(const Grid& own, const Body& body) {
    const Grid whole{.blocks = {so_far.blocks.x + (empty ? 0 : own.blocks.count())},
                     .threads = {max(so_far.threads.count(), own.threads.count())},
                     .dynamic_shared_bytes = max(std::size_t{so_far.dynamic_shared_bytes},
                                                 std::size_t{own.dynamic_shared_bytes})};
    const BodyAfter<Bodies, Body> more{bodies, so_far.blocks.x, Unflatten{own.blocks}, Unflatten{own.threads},
                                       body};
    transform_beside(exec, whole, more, later...);
  };
  run_on_grid<InSink<decltype(job.sink)>>(exec, job.chain, false, [&](const auto& whole, Items items) {
    whole.transform(Intercepting<decltype(add)>{add},
                    {empty ? Shape{Extents{1}} : shape, empty ? Items{0, 1} : items, /*in_place=*/true},
                    job.sink);
  });
}

}  // namespace isogrid::detail
