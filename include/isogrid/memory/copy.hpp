#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

#include "isogrid/memory/executor.hpp"
#include "isogrid/memory/view.hpp"

namespace isogrid {

namespace detail {

/// A GPU gets the value of a fill as a kernel parameter.
inline constexpr std::size_t max_fill_bytes = 1024;

void copy(const Executor& exec, const Region& from, const Region& to);
void fill(const Executor& exec, const Region& to, std::span<const std::byte> element);

}  // namespace detail

/// Copies between any two spaces and any two pitches, in the order of the executor's stream: `sync` before
/// the host reads `to`. The extents must be equal, and the views must not overlap. `Cpu` cannot reach device
/// memory.
template <class From, class To, int Rank>
void copy(const Executor& exec, View<From, Rank> from, View<To, Rank> to) {
  static_assert(!std::is_const_v<To>,
                "isogrid: copy(exec, from, to) writes to its last argument, which is const");
  static_assert(std::same_as<const From, const To>, "isogrid: copy converts no types; transform does");
  static_assert(std::is_trivially_copyable_v<To>, "isogrid: copy takes trivially copyable elements");
  detail::copy(exec, detail::region_of(from), detail::region_of(to));
}

/// Sets every element, in the order of the executor's stream. Padding is left as it is.
template <class T, int Rank>
void fill(const Executor& exec, View<T, Rank> to, const std::type_identity_t<T>& value) {
  static_assert(!std::is_const_v<T>, "isogrid: fill cannot write to a view of const");
  static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= detail::max_fill_bytes,
                "isogrid: fill takes trivially copyable elements of up to 1,024 bytes");
  detail::fill(exec, detail::region_of(to), std::as_bytes(std::span{&value, 1}));
}

}  // namespace isogrid
