#pragma once

#include <concepts>
#include <string_view>
#include <type_traits>

#include "isogrid/memory/bounds.hpp"
#include "isogrid/ops/operation.hpp"
#include "isogrid/patterns/cpu/for_each.hpp"
#include "isogrid/patterns/grid/for_each.hpp"
#include "isogrid/patterns/launcher.hpp"
#include "isogrid/patterns/schedule.hpp"

namespace isogrid {

namespace detail {

template <class How>
concept ScheduleOrGrid = std::same_as<How, Schedule> || std::same_as<How, Grid>;

/// False after a compile error that says what is wrong, so that no other follows.
template <class Exec, class Domain, class F>
constexpr bool is_loop() {
  if constexpr (std::same_as<Domain, NoDomain>) {
    static_assert(
        never<F>,
        "isogrid: for_each runs over a count, Extents, a View or two iterators; give a Buffer's view(), "
        "or a container's begin() and end()");
    return false;
  } else if constexpr (std::same_as<Exec, Cuda> && !trivially_copyable<F>) {
    static_assert(
        never<F>,
        "isogrid: a functor for ig::Cuda must be trivially copyable; let it hold a View, not a container");
    return false;
  } else if constexpr (!can_launch<Exec>()) {
    return false;
  } else if constexpr (takes<F, Domain>) {
    return true;
  } else {
    static_assert(
        takes<F, Domain, Thread>,
        "isogrid: for_each calls its functor with one index for each axis, or with a reference to the "
        "element of a view or range; an ig::Thread& may come first");
    return takes<F, Domain, Thread>;
  }
}

template <class F, class Exec, class Domain>
Grid shape_of_loop(const Exec& exec, std::string_view call, const Domain& domain, const Schedule& schedule) {
  check_schedule(call, schedule, max_threads_of<F>);
  if constexpr (!is_loop<Exec, Domain, F>()) {
    return {};
  } else if constexpr (std::same_as<Exec, Cpu>) {
    // With a thread for each position, one core takes them in index order.
    return plan_grid(lengths_of(extents_of(domain)), schedule,
                     {h100_occupancy(schedule, max_threads_of<F>).threads, max_elements});
  } else {
    return plan_loop<Domain, F>(exec, lengths_of(extents_of(domain)), schedule);
  }
}

inline namespace ISOGRID_BOUNDS_NAMESPACE {

template <class F, class Exec, class Domain>
void run_loop(const Exec& exec, const Domain& domain, const F& functor, const Schedule& schedule) {
  const Grid grid = shape_of_loop<F>(exec, "for_each", domain, schedule);
  if constexpr (is_loop<Exec, Domain, F>()) {
    if (grid.blocks.count() == 0) return;
    const auto extents = extents_of(domain);
    if constexpr (takes<F, Domain>)
      require_indexes_fit(extents, longest_axes_of<F, Domain>);
    else
      require_indexes_fit(extents, longest_axes_of<F, Domain, Thread>);
    warn_if_cut(schedule, grid);

    if constexpr (!std::same_as<Exec, Cpu>)
      for_each_in_grid(exec, grid, domain, functor);
    else if constexpr (takes<F, Domain>)
      for_each_in_loops(exec, domain, functor, grid.blocks.count() * grid.threads.count() == 1);
    else
      launch_threads(exec, "for_each", grid,
                     StridedLoop<Index, Domain, F>{domain, lengths_of(extents), functor});
  }
}

}  // namespace ISOGRID_BOUNDS_NAMESPACE

}  // namespace detail

inline namespace ISOGRID_BOUNDS_NAMESPACE {

/// Calls the functor once for each position of the work, in no set order:
///
///   a count     functor(i)
///   Extents     functor(row, col), functor(plane, row, col), ...
///   a View      functor(element), by reference
///
/// Indexes are `Index`. A functor that takes a `Thread&` first also gets its thread, and through it the
/// dynamic shared memory. Each thread calls a copy, so the call operator need not be const. `how` is a
/// `Schedule`, such as `sequential`, or a `Grid` from `launch_shape`. What the functor throws on the host
/// reaches the caller.
template <std::derived_from<Executor> Exec, class Work, class F, detail::ScheduleOrGrid How = Schedule>
void for_each(const Exec& exec, const Work& work, const F& functor, const How& how = {}) {
  const Schedule schedule = detail::to_schedule(how);
  detail::run_loop<std::decay_t<const F&>>(exec, detail::domain_of(exec, schedule, work), functor, schedule);
}

/// The same for extents in bare braces: `{rows, cols}`.
template <std::derived_from<Executor> Exec, int Rank, class F, detail::ScheduleOrGrid How = Schedule>
void for_each(const Exec& exec, const detail::Length (&extents)[Rank], const F& functor,
              const How& how = {}) {
  isogrid::for_each(exec, detail::extents_from(extents), functor, how);
}

/// The same for the elements of a random-access range. Behind a proxy, they may be taken by plain reference
/// too.
template <std::derived_from<Executor> Exec, detail::RandomAccess It, class F,
          detail::ScheduleOrGrid How = Schedule>
// NOLINTNEXTLINE(performance-unnecessary-value-param): by value, an array becomes an iterator
void for_each(const Exec& exec, It first, It last, const F& functor, const How& how = {}) {
  const Schedule schedule = detail::to_schedule(how);
  detail::run_loop<std::decay_t<const F&>>(exec, detail::domain_of(exec, schedule, first, last), functor,
                                           schedule);
}

}  // namespace ISOGRID_BOUNDS_NAMESPACE

/// The grid that `for_each` would launch with these arguments. Given to `for_each` on another executor, it
/// sends every position to the same block and thread.
template <std::derived_from<Executor> Exec, class Work, class F, detail::ScheduleOrGrid How = Schedule>
Grid launch_shape(const Exec& exec, const Work& work, const F&, const How& how = {}) {
  const Schedule schedule = detail::to_schedule(how);
  return detail::shape_of_loop<std::decay_t<const F&>>(exec, "launch_shape",
                                                       detail::domain_of(exec, schedule, work), schedule);
}

template <std::derived_from<Executor> Exec, int Rank, class F, detail::ScheduleOrGrid How = Schedule>
Grid launch_shape(const Exec& exec, const detail::Length (&extents)[Rank], const F& functor,
                  const How& how = {}) {
  return isogrid::launch_shape(exec, detail::extents_from(extents), functor, how);
}

template <std::derived_from<Executor> Exec, detail::RandomAccess It, class F,
          detail::ScheduleOrGrid How = Schedule>
Grid launch_shape(const Exec& exec, It first, It last, const F&, const How& how = {}) {
  const Schedule schedule = detail::to_schedule(how);
  return detail::shape_of_loop<std::decay_t<const F&>>(
      exec, "launch_shape", detail::domain_of(exec, schedule, first, last), schedule);
}

}  // namespace isogrid
