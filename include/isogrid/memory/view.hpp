#pragma once

#include "isogrid/core/extents.hpp"
#include "isogrid/core/rect.hpp"
#include "isogrid/core/standard.hpp"
#include "isogrid/core/vec.hpp"
#include "isogrid/memory/bounds.hpp"
#include "isogrid/memory/region.hpp"
#include "isogrid/memory/space.hpp"

namespace isogrid {

/// The bytes from the start of one row to the start of the next.
struct Pitch {
  Index bytes;

  template <detail::Integer I>
  ISOGRID_HD constexpr explicit Pitch(I count) : bytes{detail::checked<Index>(count, "a pitch", 0)} {}
};

namespace detail {

template <class Model, class T>
using ConstLike = std::conditional_t<std::is_const_v<Model>, const T, T>;

/// The first element of a view. Decoders hand out pointers to channels or to void, so those count too.
template <class T>
struct FirstElement {
  T* pointer;

  template <class U>
    requires(std::is_const_v<T> || !std::is_const_v<U>) &&
            (std::same_as<const U, const T> ||
             std::same_as<const U, const ChannelOf<std::remove_const_t<T>>> || std::is_void_v<U>)
  ISOGRID_HD FirstElement(U* first) : pointer{reinterpret_cast<T*>(first)} {}

  ISOGRID_HD FirstElement(std::nullptr_t) : pointer{nullptr} {}
};

template <class AnyView>
Region region_of(const AnyView& view) {
  Region region{const_cast<std::byte*>(reinterpret_cast<const std::byte*>(view.data())), view.space(),
                AnyView::rank};
  for (int axis = 0; axis < AnyView::rank; ++axis) {
    region.extents[axis] = view.extent(axis);
    region.strides[axis] = view.stride(axis);
  }
  return region;
}

}  // namespace detail

/// Borrowed, row-major memory. The elements of a row are adjacent; every other axis has a stride of its own.
///
/// Chains, `copy` and `fill` take any address and any pitch. Indexing returns a reference, and so needs both
/// to be multiples of alignof(T).
template <class T, int Rank>
class View {
  using Byte = detail::ConstLike<T, std::byte>;
  static constexpr Index element_bytes = sizeof(T);

 public:
  using Element = T;
  static constexpr int rank = Rank;

  View() = default;

  ISOGRID_HD View(detail::FirstElement<T> first, Extents<Rank> extents, Space space = Space::host)
      : View{first, extents, Pitch{extents[Rank - 1] * element_bytes}, space} {}

  /// The images of a batch follow each other at `rows * pitch` bytes.
  ISOGRID_HD View(detail::FirstElement<T> first, Extents<Rank> extents, Pitch pitch,
                  Space space = Space::host)
      : data_{first.pointer}, extents_{extents}, space_{space} {
    strides_[Rank - 1] = element_bytes;
    for (int axis = Rank - 2; axis >= 0; --axis)
      strides_[axis] = axis == Rank - 2 ? pitch.bytes : strides_[axis + 1] * extents[axis + 1];
    const bool rows_overlap = Rank > 1 && pitch.bytes < extents[Rank - 1] * element_bytes;
    if (!empty() && (data_ == nullptr || rows_overlap))
      ISOGRID_REFUSE("View: a null pointer, or a pitch shorter than a row",
                     detail::throw_bad_layout(detail::region_of(*this)));
  }

  /// For a layout that has been checked.
  explicit View(const std::same_as<detail::Region> auto& region)
      : data_{reinterpret_cast<T*>(region.data)}, space_{region.space} {
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = region.extents[axis];
      strides_[axis] = region.strides[axis];
    }
  }

  template <class Mutable>
    requires(std::same_as<const Mutable, T> && !std::same_as<Mutable, T>)
  ISOGRID_HD View(const View<Mutable, Rank>& other)
      : data_{other.data_}, extents_{other.extents_}, strides_{other.strides_}, space_{other.space_} {}

  ISOGRID_HD T* data() const { return data_; }
  ISOGRID_HD Space space() const { return space_; }
  ISOGRID_HD Extents<Rank> extents() const { return extents_; }
  ISOGRID_HD Index extent(int axis) const { return extents_[axis]; }
  /// The number of elements.
  ISOGRID_HD Index size() const { return extents_.count(); }
  ISOGRID_HD bool empty() const { return size() == 0; }
  /// In bytes.
  ISOGRID_HD Index stride(int axis) const { return axis == Rank - 1 ? element_bytes : strides_[axis]; }
  ISOGRID_HD Pitch pitch() const
    requires(Rank >= 2)
  {
    return Pitch{stride(Rank - 2)};
  }

  /// Whether there is no padding between the elements.
  ISOGRID_HD bool contiguous() const {
    Index dense = element_bytes;
    for (int axis = Rank - 1; axis >= 0; dense *= extents_[axis--])
      if (extents_[axis] > 1 && stride(axis) != dense) return empty();
    return true;
  }

  /// In a program that links isogrid::debug, an index outside the view throws ShapeError.
  template <bool checked = detail::checks_bounds>
  ISOGRID_HD ISOGRID_INLINE T& operator()(const Coord<Rank>& at) const {
    if constexpr (checked) detail::check_bounds(at, extents_);
    auto* row = reinterpret_cast<Byte*>(data_);
    detail::unrolled<Rank - 1>([&](int axis) { row += at[axis] * strides_[axis]; });
    return reinterpret_cast<T*>(row)[at[Rank - 1]];
  }

  template <bool checked = detail::checks_bounds, detail::Integer... I>
    requires(sizeof...(I) == Rank)
  ISOGRID_HD ISOGRID_INLINE T& operator()(I... indexes) const {
    return operator()<checked>(Coord<Rank>{indexes...});
  }

  /// An image of a batch, a row of an image, an element of a row.
  template <bool checked = detail::checks_bounds>
  ISOGRID_HD ISOGRID_INLINE decltype(auto) operator[](Index index) const {
    if constexpr (Rank == 1) {
      return operator()<checked>(index);
    } else {
      View<T, Rank - 1> inner;
      inner.data_ = slice(0, index, 1).data_;
      inner.space_ = space_;
      detail::unrolled<Rank - 1>([&](int axis) {
        inner.extents_[axis] = extents_[axis + 1];
        inner.strides_[axis] = strides_[axis + 1];
      });
      return inner;
    }
  }

  /// `count` positions along one axis. Like all slices, it throws ShapeError if it reaches outside the view.
  ISOGRID_HD View slice(int axis, Index first, Index count) const {
    View part = *this;
    cut(part, axis, first, count);
    return part;
  }

  ISOGRID_HD View slice(const Coord<Rank>& first, const Extents<Rank>& extents) const {
    View part = *this;
    for (int axis = 0; axis < Rank; ++axis) cut(part, axis, first[axis], extents[axis]);
    return part;
  }

  /// The same box of every image.
  ISOGRID_HD View slice(const Rect& box) const
    requires(Rank >= 2)
  {
    View part = slice(Rank - 2, box.y, box.height);
    cut(part, Rank - 1, box.x, box.width);
    return part;
  }

  /// The same elements under other extents. Throws ShapeError if their number differs, or if there is
  /// padding.
  template <int NewRank>
  ISOGRID_HD View<T, NewRank> reshape(const Extents<NewRank>& extents) const {
    if (extents.count() != size() || !contiguous())
      ISOGRID_REFUSE("reshape: padding, or another size",
                     detail::throw_bad_reshape(detail::region_of(*this), extents));
    return {data_, extents, space_};
  }

  template <int NewRank>
  ISOGRID_HD View<T, NewRank> reshape(const detail::Length (&extents)[NewRank]) const {
    return reshape(detail::extents_from(extents));
  }

 private:
  template <class, int>
  friend class View;

  /// Narrows a part of this view along one more axis. An error names the whole, which the caller knows.
  ISOGRID_HD void cut(View& part, int axis, Index first, Index count) const {
    if (axis < 0 || axis >= Rank || first < 0 || count < 0 || first > extents_[axis] - count)
      ISOGRID_REFUSE("slice: outside the view",
                     detail::throw_bad_slice(detail::region_of(*this), axis, first, count));
    part.extents_[axis] = count;
    if (data_) part.data_ = reinterpret_cast<T*>(reinterpret_cast<Byte*>(part.data_) + first * stride(axis));
  }

  T* data_ = nullptr;
  Extents<Rank> extents_;
  Coord<Rank> strides_;
  Space space_ = Space::host;
};

template <class T, int Rank, class... Layout>
View(T*, Extents<Rank>, Layout...) -> View<T, Rank>;

template <class T, int Rank, class... Layout>
View(T*, const detail::Length (&)[Rank], Layout...) -> View<T, Rank>;

}  // namespace isogrid
