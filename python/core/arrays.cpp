#include "arrays.hpp"

#include <nanobind/ndarray.h>

#include "core/text.hpp"
#include "isogrid/executors/cpu.hpp"
#include "isogrid/executors/cuda.hpp"
#include "isogrid/memory/buffer.hpp"

namespace isogrid::python {

using detail::DType, detail::text;

namespace {

nb::dlpack::dtype dlpack_type_of(DType type) {
  using Code = nb::dlpack::dtype_code;
  // In the order of ChannelType.
  constexpr Code codes[] = {Code::Bool, Code::Int, Code::UInt, Code::Float, Code::Bfloat};
  const detail::PixelType number = pixel_of(type);
  return {static_cast<std::uint8_t>(codes[static_cast<int>(number.kind)]),
          static_cast<std::uint8_t>(8 * number.bytes), 1};
}

DType dtype_from(nb::dlpack::dtype given, std::string_view role) {
  for (int place = 0; place < detail::dtype_count; ++place)
    if (dlpack_type_of(static_cast<DType>(place)) == given) return static_cast<DType>(place);
  throw TypeError{text(role, " has numbers of ", +given.bits, " bits and DLPack's kind ", +given.code,
                       ", but isogrid takes bools, integers and real floats of 16 bits or more")};
}

Space space_from(int device_type, std::string_view role) {
  switch (device_type) {
    case nb::device::cpu::value: return Space::host;
    case nb::device::cuda::value: return Space::device;
    case nb::device::cuda_host::value: return Space::pinned;
    case nb::device::cuda_managed::value: return Space::managed;
    default:
      throw SpaceError{text(role, " is on DLPack's device type ", device_type,
                            ", but isogrid runs on the CPU and on CUDA")};
  }
}

template <class NdArray>
Borrowed borrowed_from(NdArray given, std::string_view role) {
  Borrowed array;
  array.type = dtype_from(given.dtype(), role);
  array.space = space_from(given.device_type(), role);
  array.data = const_cast<std::byte*>(static_cast<const std::byte*>(given.data()));
  if (array.space == Space::device || array.space == Space::managed) array.device = given.device_id();
  if (given.ndim() > 4) throw ShapeError{text(role, " has ", given.ndim(), " axes, and 4 are the most")};
  for (std::size_t axis = 0; axis < given.ndim(); ++axis)
    array.add_axis(static_cast<Index>(given.shape(axis)), given.stride(axis) * bytes_of(array.type));
  if (array.data == nullptr && array.count() > 0) throw ValueError{text(role, " has no memory")};
  array.owner = std::make_shared<NdArray>(std::move(given));
  return array;
}

std::string device_text(int device) { return device == on_host ? "the CPU" : text("GPU ", device); }

}  // namespace

Borrowed borrow(nb::handle array, std::string_view role, Use use) {
  if (nb::ndarray<> writable; use == Use::write && nb::try_cast(array, writable, false))
    return borrowed_from(std::move(writable), role);
  nb::ndarray<nb::ro> readable;
  if (!nb::try_cast(array, readable, false) || !readable.is_valid())
    throw TypeError{text(role, " is a ", nb::inst_name(array).c_str(),
                         " that DLPack cannot share; give an array of numbers")};
  if (use == Use::write) throw ValueError{text(role, " is read-only")};
  return borrowed_from(std::move(readable), role);
}

Borrowed borrow_images(nb::handle array, std::string_view role, bool channels_first, Use use) {
  Borrowed images = borrow(array, role, use);
  if (images.rank < 2)
    throw ShapeError{text(role, " has ", images.rank, images.rank == 1 ? " axis" : " axes",
                          ", but an image has 2 or 3, and a batch 4")};
  images.has_channel_axis = images.rank > 2;
  if (images.rank == 2)
    images.add_axis(1, bytes_of(images.type));
  else if (channels_first)
    static_cast<Array&>(images) = images.with_axis_moved(images.rank - 3, images.rank - 1);
  return images;
}

void require_same_device(int images, int other, std::string_view role) {
  if (other != images)
    throw SpaceError{text(role, " is on ", device_text(other), ", but the images are on ",
                          device_text(images), "; move it there")};
}

Executor executor_on(int device, std::uintptr_t stream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): frameworks give their streams as numbers
  if (device != on_host) return detail::cuda_on(device, reinterpret_cast<CUstream_st*>(stream));
  static const auto* const cpu = new Cpu;
  return *cpu;
}

nb::object new_array(const std::vector<std::size_t>& shape, std::string_view dtype, int device) {
  using Memory = Buffer<std::byte, 1>;
  const DType type = detail::dtype_named(dtype);
  Index bytes = bytes_of(type);
  for (const std::size_t extent : shape) bytes = Extents{bytes, extent}.count();
  const Executor exec = executor_on(device, 0);
  auto* const memory = new Memory{exec, {bytes}};
  const nb::capsule owner{memory, [](void* held) noexcept { delete static_cast<Memory*>(held); }};
  // Any stream may use it then.
  exec.sync();
  return nb::ndarray<nb::array_api>{memory->view().data(),
                                    shape.size(),
                                    shape.data(),
                                    owner,
                                    nullptr,
                                    dlpack_type_of(type),
                                    device == on_host ? nb::device::cpu::value : nb::device::cuda::value,
                                    std::max(device, 0)}
      .cast();
}

}  // namespace isogrid::python
