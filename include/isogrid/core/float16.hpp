#pragma once

#include "isogrid/core/math.hpp"
#include "isogrid/core/standard.hpp"

// Storage types for tensors, laid out as CUDA's __half and __nv_bfloat16. Arithmetic happens in float. A
// float rounds to the nearest even one, and overflows to infinity. Every NaN becomes 0x7fff, as on a GPU.
namespace isogrid {

/// IEEE 754 binary16.
class Half {
 public:
  Half() = default;

  ISOGRID_HD ISOGRID_INLINE explicit Half(float value) {
#ifdef __CUDA_ARCH__
    // Through a word: asked for the low byte of a 16-bit float register, CUDA 13.0's assembler converts its
    // value.
    std::uint32_t word;
    asm("{ .reg .b16 half; cvt.rn.f16.f32 half, %1; mov.b32 %0, {half, half}; }" : "=r"(word) : "f"(value));
    bits_ = static_cast<std::uint16_t>(word);
#else
    using detail::bit_cast;
    const std::uint32_t magnitude = bit_cast<std::uint32_t>(abs(value)),
                        sign = bit_cast<std::uint32_t>(value) >> 16 & 0x8000;
    // One half has the spacing of subnormal Halfs, so adding it rounds to them.
    const std::uint32_t subnormal =
        bit_cast<std::uint32_t>(abs(value) + 0.5f) - bit_cast<std::uint32_t>(0.5f);
    const std::uint32_t normal = (magnitude - exponent_offset + 0xfff + (magnitude >> 13 & 1)) >> 13;
    const std::uint32_t rounded = min(select(abs(value) < 0x1p-14f, subnormal, normal), infinity);
    bits_ = static_cast<std::uint16_t>(select(magnitude > 0x7f800000, 0x7fffU, rounded | sign));
#endif
  }

  ISOGRID_HD ISOGRID_INLINE operator float() const {
    const std::uint32_t magnitude = bits_ & 0x7fffU, sign = (bits_ & 0x8000U) << 16;
    const auto subnormal =
        detail::bit_cast<std::uint32_t>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24f);
    const std::uint32_t normal =
        (magnitude << 13) + select(magnitude < infinity, exponent_offset, 2 * exponent_offset);
    return detail::bit_cast<float>(select(magnitude < 0x400, subnormal, normal) | sign);
  }

  ISOGRID_HD std::uint16_t bits() const { return bits_; }

 private:
  static constexpr std::uint32_t exponent_offset = (127 - 15) << 23, infinity = 0x7c00;

  std::uint16_t bits_;
};

/// The upper half of a float.
class BFloat16 {
 public:
  BFloat16() = default;

  ISOGRID_HD ISOGRID_INLINE explicit BFloat16(float value) {
    const auto wide = detail::bit_cast<std::uint32_t>(value);
    const std::uint32_t rounded = (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
    bits_ = static_cast<std::uint16_t>(select((wide & 0x7fffffff) > 0x7f800000, 0x7fffU, rounded));
  }

  ISOGRID_HD ISOGRID_INLINE operator float() const {
    return detail::bit_cast<float>(std::uint32_t{bits_} << 16);
  }

  ISOGRID_HD std::uint16_t bits() const { return bits_; }

 private:
  std::uint16_t bits_;
};

template <>
inline constexpr bool detail::is_float16<Half> = true;
template <>
inline constexpr bool detail::is_float16<BFloat16> = true;

}  // namespace isogrid
