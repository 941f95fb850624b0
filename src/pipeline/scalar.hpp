#pragma once

#include <cstdint>
#include <tuple>

#include "isogrid/core/float16.hpp"
#include "isogrid/memory/wide_access.hpp"
#include "isogrid/pipeline/array.hpp"

namespace isogrid::detail {

/// In the order of DType.
using NumberTypes = std::tuple<bool, std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                               std::int32_t, std::uint64_t, std::int64_t, Half, BFloat16, float, double>;

/// Returns `use(T{})` for the type that `type` names.
template <int Place = 0, class Use>
auto with_dtype(DType type, const Use& use) {
  if constexpr (Place + 1 < dtype_count)
    if (static_cast<int>(type) != Place) return with_dtype<Place + 1>(type, use);
  return use(std::tuple_element_t<Place, NumberTypes>{});
}

constexpr bool is_floating(DType type) { return type >= DType::float16; }
/// Bools count too.
constexpr bool is_integral(DType type) { return !is_floating(type); }
/// See TunedChannel.
constexpr bool is_tuned(DType type) {
  return type == DType::uint8 || type == DType::uint16 || type == DType::float32;
}

/// The type that arithmetic on such numbers is done in. It holds them all, but for the largest of uint64.
constexpr DType widened(DType type) {
  if (is_floating(type)) return type == DType::float64 ? type : DType::float32;
  return type == DType::uint32 || type >= DType::uint64 ? DType::int64 : DType::int32;
}

/// The same for numbers of two types. An integer beside a float becomes that float.
constexpr DType widened(DType a, DType b) { return max(widened(a), widened(b)); }

/// One number.
struct Scalar {
  alignas(8) std::byte bytes[8]{};
  DType type = DType::uint8;

  template <class T>
  static Scalar of(T number) {
    Scalar scalar{.type = dtype_of(pixel_type_of<T>)};
    store(scalar.bytes, number);
    return scalar;
  }

  /// Number `place` of a dense array on the host.
  static Scalar at(const Array& array, Index place);

  /// As by `saturate_cast`.
  Scalar cast(DType to) const;

  template <class T>
  T as() const {
    return load<T>(cast(dtype_of(pixel_type_of<T>)).bytes);
  }
};

/// "3 channels of uint8"
std::string pixel_text(const PixelType& pixel);

inline PixelType with_dtype_of(const PixelType& pixel, DType type) { return pixel_of(type, pixel.channels); }

}  // namespace isogrid::detail
