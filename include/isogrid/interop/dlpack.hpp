#pragma once

// Frameworks ship copies of this header under other paths. One that was included earlier serves.
#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "isogrid/isogrid.hpp"

#include "isogrid/interop/foreign.hpp"

namespace isogrid {

namespace detail {

/// DLManagedTensorVersioned, which headers before DLPack 1.0 lack.
template <class Managed>
concept VersionedTensor = requires(const Managed& managed) { managed.version.major + managed.flags; };

/// With the view as its shape and strides, and whatever keeps that view's memory.
template <class Managed, class T, int Rank>
struct ExportedTensor {
  Managed managed;
  std::int64_t shape[Rank + 1]{}, strides[Rank + 1]{};
  Buffer<std::remove_const_t<T>, Rank> owner;

  static std::unique_ptr<ExportedTensor> describe(const Executor& exec, const View<T, Rank>& view) {
    constexpr ViewType type = view_type<T, Rank>();
    require_whole_strides(region_of(view), type.number, "to_dlpack");
    const TensorDevice device = tensor_device_of(exec, region_of(view));
    auto exported = std::make_unique<ExportedTensor>();
    for (int axis = 0; axis < Rank; ++axis) {
      exported->shape[axis] = view.extent(axis);
      exported->strides[axis] = view.stride(axis) / Index{sizeof(ChannelOf<T>)};
    }
    // Frameworks refuse lanes, so the channels of a Vec become an axis.
    exported->shape[Rank] = type.channels;
    exported->strides[Rank] = 1;

    DLTensor& tensor = exported->managed.dl_tensor;
    tensor.data = view.empty() ? nullptr : const_cast<std::remove_const_t<T>*>(view.data());
    tensor.device = {static_cast<DLDeviceType>(device.type), device.id};
    tensor.ndim = type.is_vec ? Rank + 1 : Rank;
    tensor.dtype = {static_cast<std::uint8_t>(type.number.kind), static_cast<std::uint8_t>(type.number.bits),
                    1};
    tensor.shape = exported->shape;
    tensor.strides = exported->strides;
    if constexpr (VersionedTensor<Managed>) {
      exported->managed.version = {tensor_version, 0};
      exported->managed.flags = std::is_const_v<T> ? read_only_tensor : 0;
    }
    exported->managed.manager_ctx = exported.get();
    exported->managed.deleter = [](Managed* self) { delete static_cast<ExportedTensor*>(self->manager_ctx); };
    return exported;
  }
};

}  // namespace detail

/// The elements of a tensor that `exec` is to work on, with no copy; `T` may be const. Its last axis may be
/// the channels of an `ig::Vec`. Throws ValueError for another type, ShapeError for other axes or strides,
/// and SpaceError for a device that `exec` does not reach. The tensor stays the caller's to delete.
template <class T, int Rank>
View<T, Rank> as_view(const Executor& exec, const DLTensor& tensor) {
  const Space space =
      detail::space_of_tensor(exec, {tensor.device.device_type, tensor.device.device_id}, tensor.data);
  const auto rank =
      tensor.shape ? detail::checked<unsigned char>(tensor.ndim, "as_view: a tensor's ndim") : 0U;
  const auto* const base = static_cast<const std::byte*>(tensor.data);
  const detail::Foreign array{"tensor",
                              base ? base + tensor.byte_offset : nullptr,
                              space,
                              {tensor.shape, rank},
                              {tensor.strides, tensor.strides ? rank : 0},
                              tensor.dtype.bits / CHAR_BIT * tensor.dtype.lanes};
  const detail::NumberType number{static_cast<detail::NumberType::Kind>(tensor.dtype.code),
                                  tensor.dtype.bits};
  return View<T, Rank>{
      detail::region_of_numbers(array, number, tensor.dtype.lanes, detail::view_type<T, Rank>())};
}

template <class T, int Rank>
View<T, Rank> as_view(const Executor& exec, const DLManagedTensor& managed) {
  return as_view<T, Rank>(exec, managed.dl_tensor);
}

/// Also throws ValueError for a version other than 1, and for a read-only tensor unless `T` is const.
template <class T, int Rank, detail::VersionedTensor Managed>
View<T, Rank> as_view(const Executor& exec, const Managed& managed) {
  detail::require_tensor_version(managed.version.major);
  if constexpr (!std::is_const_v<T>) detail::require_writable_tensor(managed.flags);
  return as_view<T, Rank>(exec, managed.dl_tensor);
}

/// A tensor that borrows the view's memory. Whoever takes it calls its `deleter`, once. Throws SpaceError for
/// device memory that is not `exec`'s. `Managed` may also be DLManagedTensorVersioned, which is read-only for
/// a const `T`.
template <class Managed = DLManagedTensor, class T, int Rank>
[[nodiscard]] Managed* to_dlpack(const Executor& exec, View<T, Rank> view) {
  static_assert(!std::is_const_v<T> || detail::VersionedTensor<Managed>,
                "isogrid: a DLManagedTensor cannot be read-only; give a view that is not const, or call "
                "to_dlpack<DLManagedTensorVersioned>");
  return &detail::ExportedTensor<Managed, T, Rank>::describe(exec, view).release()->managed;
}

/// A tensor that owns the buffer, which its `deleter` frees. A refused call leaves the buffer as it was.
template <class Managed = DLManagedTensor, class T, int Rank>
[[nodiscard]] Managed* to_dlpack(const Executor& exec, Buffer<T, Rank>&& buffer) {
  auto exported = detail::ExportedTensor<Managed, T, Rank>::describe(exec, buffer.view());
  exported->owner = std::move(buffer);
  return &exported.release()->managed;
}

}  // namespace isogrid
