#pragma once

#include "isogrid/core/integers.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid {

namespace detail {

inline constexpr int max_rank = 5;

}  // namespace detail

/// A position in a view, outermost axis first: `Coord{row, col}`.
template <int Rank>
class Coord {
 public:
  constexpr Coord() = default;

  template <detail::Integer... I>
    requires(sizeof...(I) == Rank)
  ISOGRID_HD constexpr Coord(I... indexes) : indexes_{static_cast<Index>(indexes)...} {}

  ISOGRID_HD constexpr Index operator[](int axis) const { return indexes_[axis]; }
  ISOGRID_HD constexpr Index& operator[](int axis) { return indexes_[axis]; }

  constexpr bool operator==(const Coord&) const = default;

 private:
  Index indexes_[Rank]{};
};

template <detail::Integer... I>
Coord(I...) -> Coord<sizeof...(I)>;

namespace detail {

template <int>
struct AxisIndex {
  using Type = Index;
};

/// Whether `functor(lead..., an Index for each axis)` is a call.
template <class F, class... Lead, int... Axis>
constexpr bool takes_indexes(std::integer_sequence<int, Axis...>) {
  return std::is_invocable_v<F&, Lead&..., typename AxisIndex<Axis>::Type...>;
}

/// "50 x 3 x 224 x 224"
std::string shape_text(std::span<const Index> extents);

[[noreturn]] void throw_too_many_elements(std::span<const Index> extents);

/// Leaves room to multiply a count by the size of an element. No machine addresses more.
inline constexpr Index max_elements = Index{1} << 48;

}  // namespace detail

/// The lengths of the axes, outermost first: `Extents{rows, cols}`.
template <int Rank>
class Extents {
  static_assert(1 <= Rank && Rank <= detail::max_rank, "isogrid: ranks go from 1 to 5");

 public:
  constexpr Extents() = default;

  /// Throws ShapeError for a negative length, or for more than 2^48 elements.
  template <detail::Integer... I>
    requires(sizeof...(I) == Rank)
  ISOGRID_HD constexpr Extents(I... lengths) : lengths_{detail::checked<Index>(lengths, "an extent", 0)...} {
    double elements = 1;
    for (const Index length : lengths_) elements *= static_cast<double>(length > 0 ? length : 1);
    if (elements > static_cast<double>(detail::max_elements))
      ISOGRID_REFUSE("more than 2^48 elements", detail::throw_too_many_elements(lengths_));
  }

  ISOGRID_HD constexpr Index operator[](int axis) const { return lengths_[axis]; }
  ISOGRID_HD constexpr Index& operator[](int axis) { return lengths_[axis]; }

  /// The number of elements.
  ISOGRID_HD constexpr Index count() const {
    Index product = 1;
    for (const Index length : lengths_) product *= length;
    return product;
  }

  operator std::span<const Index>() const { return lengths_; }

  constexpr bool operator==(const Extents&) const = default;

 private:
  Index lengths_[Rank]{};
};

template <detail::Integer... I>
Extents(I...) -> Extents<sizeof...(I)>;

namespace detail {

/// A parameter `const Length (&)[Rank]` deduces the rank from bare braces, which an `Extents<Rank>` cannot.
struct Length {
  Index value;

  template <Integer I>
  ISOGRID_HD constexpr Length(I length) : value{checked<Index>(length, "an extent", 0)} {}
};

template <int Rank, int... Axis>
ISOGRID_HD constexpr Extents<Rank> extents_from(const Length (&lengths)[Rank]) {
  if constexpr (sizeof...(Axis) == Rank)
    return {lengths[Axis].value...};
  else
    return extents_from<Rank, Axis..., sizeof...(Axis)>(lengths);
}

}  // namespace detail

}  // namespace isogrid
