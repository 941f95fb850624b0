#pragma once

#include <climits>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "isogrid/core/float16.hpp"
#include "isogrid/memory/executor.hpp"
#include "isogrid/memory/view.hpp"

// What the headers of this folder share: another library's array, and the checks that make a View of it.
namespace isogrid::detail {

/// The type of one channel. The kinds have DLPack's numbers, and any other of those may occur.
struct NumberType {
  enum Kind : int {
    signed_integer = 0,
    unsigned_integer = 1,
    floating = 2,
    bfloat = 4,
    complex = 5,
    boolean = 6
  };

  Kind kind;
  int bits;

  bool operator==(const NumberType&) const = default;
};

template <class T>
constexpr NumberType number_of() {
  using Channel = ChannelOf<std::remove_const_t<T>>;
  static_assert(Pixel<std::remove_const_t<T>>,
                "isogrid: another library's elements are numbers or an ig::Vec of numbers, such as "
                "ig::Vec<std::uint8_t, 3>");
  constexpr int bits = sizeof(Channel) * CHAR_BIT;
  if (std::is_same_v<Channel, bool>) return {NumberType::boolean, bits};
  if (std::is_same_v<Channel, BFloat16>) return {NumberType::bfloat, bits};
  if (!std::is_integral_v<Channel>) return {NumberType::floating, bits};
  return {std::is_signed_v<Channel> ? NumberType::signed_integer : NumberType::unsigned_integer, bits};
}

/// What the type of a View says.
struct ViewType {
  NumberType number;
  int channels;
  bool is_vec;
  int rank;
};

template <class T, int Rank>
constexpr ViewType view_type() {
  using Traits = PixelTraits<std::remove_const_t<T>>;
  return {number_of<T>(), Traits::channels, Traits::is_vec, Rank};
}

/// Another library's array, as that library describes it.
struct Foreign {
  std::string_view name;  ///< For messages: "cv::Mat".
  const void* data;
  Space space;
  std::span<const Index> extents;
  std::span<const Index> strides;  ///< Empty for a dense array.
  Index stride_unit;               ///< The bytes that a stride of 1 stands for.
};

/// Throws ShapeError unless the axes lie as a View's do.
Region region_of_elements(const Foreign& array, Index element_bytes);

/// For an array whose elements each have `channels` of a type that is known at run time only. Channels and a
/// last axis stand for each other. Throws ValueError for another type, and ShapeError for other axes.
Region region_of_numbers(const Foreign& array, NumberType number, int channels, const ViewType& wanted);

/// Throws ShapeError unless every stride is a whole number of channels.
void require_whole_strides(const Region& region, NumberType number, std::string_view call);

// The checks of opencv.hpp and dlpack.hpp. They are declared here because the library is built without
// either.

/// Throws SpaceError unless the host, or else a GPU, can use the view; and ShapeError for what no Mat holds.
void require_fits_mat(const Region& region, NumberType number, bool on_gpu);
[[noreturn]] void throw_temporary_owner(std::string_view name);

/// A DLDevice.
struct TensorDevice {
  int type, id;
};

/// Both throw SpaceError for a device that is not the executor's.
Space space_of_tensor(const Executor& exec, TensorDevice device, const void* data);
TensorDevice tensor_device_of(const Executor& exec, const Region& region);

/// The major version and the flag of a DLManagedTensorVersioned.
inline constexpr std::uint32_t tensor_version = 1;
inline constexpr std::uint64_t read_only_tensor = 1;

void require_tensor_version(std::uint32_t major);
void require_writable_tensor(std::uint64_t flags);

}  // namespace isogrid::detail
