#pragma once

#include <type_traits>
#include <utility>

#include "isogrid/patterns/domain.hpp"
#include "isogrid/patterns/grid/launch_grid.hpp"
#include "isogrid/patterns/schedule.hpp"

namespace isogrid::detail {

// As in `call_user`, and for the same reason; here it also covers the operators of iterators and proxies.
#ifdef __CUDA_ARCH__
#define ISOGRID_CALLER __device__
#else
#define ISOGRID_CALLER ISOGRID_HD
#endif

template <int Rank, class F, int... Axis, class... Lead>
ISOGRID_CALLER ISOGRID_INLINE void call_at(const Extents<Rank>&, const Coord<Rank>& at,
                                           std::integer_sequence<int, Axis...>, F& functor, Lead&... lead) {
  functor(lead..., at[Axis]...);
}

template <class T, int Rank, class Axes, class F, class... Lead>
ISOGRID_CALLER ISOGRID_INLINE void call_at(const View<T, Rank>& view, const Coord<Rank>& at, Axes, F& functor,
                                           Lead&... lead) {
  functor(lead..., view(at));
}

template <class It, class Axes, class F, class... Lead>
ISOGRID_CALLER ISOGRID_INLINE void call_at(const Range<It>& range, const Coord<1>& at, Axes, F& functor,
                                           Lead&... lead) {
  auto&& element = range.first[at[0]];
  if constexpr (std::is_invocable_v<F&, Lead&..., ReferenceOf<It>&>) {
    functor(lead..., element);
  } else {
    // A plain reference cannot bind to a proxy, so it gets a copy, which is stored back.
    ValueOf<It> value = element;
    functor(lead..., value);
    element = value;
  }
}

#undef ISOGRID_CALLER

/// The grid-stride loop of `for_each`, counting in I.
template <class I, class Domain, class F>
struct StridedLoop {
  static constexpr int max_threads = max_threads_of<F>, rank = rank_of_domain<Domain>;
  static constexpr bool takes_thread = !takes<F, Domain>;
  /// A functor that may change itself is copied for each thread.
  using Own =
      std::conditional_t<takes_thread ? takes<const F, Domain, Thread> : takes<const F, Domain>, const F&, F>;

  Domain domain;
  Lengths<I> work;
  F functor;

  ISOGRID_HD ISOGRID_INLINE void operator()(Thread& thread) const {
    const Dim3 block = thread.block_idx(), size = thread.block_dim(), place = thread.thread_idx();
    const Lengths<I> first{I{block.x} * size.x + place.x, I{block.y} * size.y + place.y,
                           I{block.z} * size.z + place.z};
    const Dim3 blocks = thread.grid_dim();
    Own own = functor;
    for (I z = first.z; z < work.z; z += I{blocks.z} * size.z) {
      for (I y = first.y; y < work.y; y += I{blocks.y} * size.y) {
        // Unrolling would cost a division to count the rounds, of which there are few.
        ISOGRID_NO_UNROLL
        for (I x = first.x; x < work.x; x += I{blocks.x} * size.x) call(own, thread, coord_of(x, y, z));
        if constexpr (rank < 2) return;
      }
      if constexpr (rank < 3) return;
    }
  }

  ISOGRID_HD ISOGRID_INLINE Coord<rank> coord_of(I x, [[maybe_unused]] I y, [[maybe_unused]] I z) const {
    Coord<rank> at;
    at[rank - 1] = x;
    if constexpr (rank > 1) at[rank - 2] = y;
    if constexpr (rank > 2) {
      for (int axis = rank - 3; axis > 0; --axis) {
        const auto length = static_cast<I>(extents_of(domain)[axis]);
        at[axis] = z % length;
        z /= length;
      }
      at[0] = z;
    }
    return at;
  }

  ISOGRID_HD ISOGRID_INLINE void call(Own& own, [[maybe_unused]] Thread& thread,
                                      const Coord<rank>& at) const {
    if constexpr (takes_thread)
      call_at(domain, at, std::make_integer_sequence<int, rank>{}, own, thread);
    else
      call_at(domain, at, std::make_integer_sequence<int, rank>{}, own);
  }
};

template <class Body>
Occupancy occupancy_of(const Emulator&, const Schedule& schedule) {
  return h100_occupancy(schedule, max_threads_of<Body>);
}

#ifdef __CUDACC__

inline Occupancy look_up_occupancy(const Cuda& exec, const void* entry, const Schedule& schedule) {
  const DeviceScope scope{exec};
  const std::size_t bytes = schedule.dynamic_shared_bytes;
  if (bytes > 0) allow_shared(exec, "for_each", entry, bytes);
  int multiprocessors = 0;
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, exec.device()),
             "for_each");
  return best_occupancy(
      schedule, attributes_of(entry, "for_each").maxThreadsPerBlock, multiprocessors, [&](int threads) {
        int blocks = 0;
        check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, entry, threads, bytes), "for_each");
        return blocks;
      });
}

template <class Body>
Occupancy occupancy_of(const Cuda& exec, const Schedule& schedule) {
  const auto* const entry = reinterpret_cast<const void*>(grid_entry<Body>);
  // Not one table by the kernel's address, which a library that is loaded later may get again.
  static OccupancyCache cache;
  return cache.get(exec.device(), schedule, [&] { return look_up_occupancy(exec, entry, schedule); });
}

#endif

/// Occupancy is the 32-bit kernel's, unless its grid would overflow an int.
template <class Domain, class F, class Exec>
Grid plan_loop(const Exec& exec, Lengths<Index> work, const Schedule& schedule) {
  const Grid narrow = plan_grid(work, schedule, occupancy_of<StridedLoop<int, Domain, F>>(exec, schedule));
  if (fits_int(work, narrow)) return narrow;
  return plan_grid(work, schedule, occupancy_of<StridedLoop<Index, Domain, F>>(exec, schedule));
}

template <class Exec, class Domain, class F>
void for_each_in_grid(const Exec& exec, const Grid& grid, const Domain& domain, const F& functor) {
  const Lengths<Index> work = lengths_of(extents_of(domain));
  if (fits_int(work, grid)) {
    const Lengths<int> narrow{static_cast<int>(work.x), static_cast<int>(work.y), static_cast<int>(work.z)};
    launch_grid(exec, "for_each", grid, StridedLoop<int, Domain, F>{domain, narrow, functor});
  } else {
    launch_grid(exec, "for_each", grid, StridedLoop<Index, Domain, F>{domain, work, functor});
  }
}

}  // namespace isogrid::detail
