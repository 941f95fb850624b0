#pragma once

#include <algorithm>
#include <bit>

#include "runtime/textures.hpp"

namespace isogrid::cc::runtime {

/// How a texture's channels are stored, and what a fetch makes of them.
class TexelFormat {
 public:
  explicit TexelFormat(const Texture& texture)
      : sampling_{texture.sampling},
        bits_{texture.texels.format.x},
        kind_{texture.texels.format.f},
        bytes_{static_cast<int>(texture.texels.texel_bytes())} {}

  /// Of one channel.
  int bits() const { return bits_; }
  /// Of the whole texel.
  int bytes() const { return bytes_; }
  int channels() const { return bytes_ * 8 >> std::countr_zero(static_cast<unsigned>(bits_)); }

  bool is_float() const { return kind_ == cudaChannelFormatKindFloat; }
  bool is_signed() const { return kind_ == cudaChannelFormatKindSigned; }
  /// Integers that a fetch turns into floats of at most 1.
  bool is_scaled() const { return !is_float() && sampling_.readMode == cudaReadModeNormalizedFloat; }
  int full_scale(int bits) const { return (1 << (is_signed() ? bits - 1 : bits)) - 1; }

  /// A filter blends the border as `border(channel) * border_scale()`, which is in the units of the texels.
  float border(int channel) const {
    const float color = sampling_.borderColor[channel];
    return is_scaled() ? std::clamp(color, is_signed() ? -1.0f : 0.0f, 1.0f) : color;
  }
  int border_scale() const { return is_scaled() ? full_scale(bits_) : 1; }

  /// The border as a fetch without a filter gives it.
  unsigned border_word(int channel) const {
    return std::bit_cast<unsigned>(is_scaled() ? std::max(-1.0f, border(channel)) : border(channel));
  }

  /// The significant bits that a blend of floats keeps.
  int precision() const { return bits_ == 32 ? 24 : 11; }

 private:
  const cudaTextureDesc& sampling_;
  int bits_;
  cudaChannelFormatKind kind_;
  int bytes_;
};

}  // namespace isogrid::cc::runtime
