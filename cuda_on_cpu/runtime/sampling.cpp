// The texture unit. CUDA's guide says only that weights have 8 bits; the roundings here are an H100's.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

#include "engine/ordering.hpp"
#include "isogrid/core/float16.hpp"
#include "isogrid_cc/runtime/fetch.hpp"
#include "runtime/textures.hpp"

namespace isogrid::cc {

namespace {

using runtime::Texture;

constexpr int unit = 256;  ///< A weight of 1.
constexpr int outside = -1;

const Texture& texture_in_kernel(cudaTextureObject_t handle, Site site) {
  const Texture* const texture = runtime::find_texture(handle);
  if (texture == nullptr)
    fail_kernel(Fault::illegal_address, "the texture or surface object was destroyed, or never created",
                site);
  return *texture;
}

/// The two texels around a coordinate, and the weight of the second.
struct Taps {
  int index[2] = {0, 0};
  int weight = 0;
};

int fold(std::int64_t index, std::int64_t size, cudaTextureAddressMode mode) {
  if (index >= 0 && index < size) return static_cast<int>(index);
  if (mode == cudaAddressModeBorder) return outside;
  if (mode == cudaAddressModeClamp) return static_cast<int>(index < 0 ? 0 : size - 1);
  const std::int64_t period = mode == cudaAddressModeWrap ? size : 2 * size;
  const std::int64_t within = (index % period + period) % period;
  return static_cast<int>(within < size ? within : period - 1 - within);
}

/// Without SSE4, std::floor is slow.
std::int64_t floor_of(double value) {
  const auto whole = static_cast<std::int64_t>(value);
  return whole - (value < static_cast<double>(whole) ? 1 : 0);
}

/// A normalized coordinate is cut to 21 bits of fraction, or to as many as reach a 256th of a texel.
double in_texels(double normalized, std::size_t size) {
  const int bits = std::max(21, static_cast<int>(std::bit_width(size - 1)) + 8);
  const auto steps = static_cast<double>(std::int64_t{1} << bits);
  return static_cast<double>(floor_of(normalized * steps)) * (static_cast<double>(size) / steps);
}

/// One weight's share of another.
int part_of(int one, int other) { return (one * other + unit / 2) / unit; }

Taps taps_of(float coordinate, std::size_t size, cudaTextureAddressMode mode, bool normalized, bool linear) {
  constexpr double far = 1 << 24;
  double place = std::isnan(coordinate) ? 0 : std::clamp<double>(coordinate, -far, far);
  if (normalized) {
    place = in_texels(place, size);
  } else if (mode != cudaAddressModeBorder) {
    mode = cudaAddressModeClamp;
  }
  const auto extent = static_cast<std::int64_t>(size);
  if (!linear) return {{fold(floor_of(place), extent, mode), 0}, 0};
  const std::int64_t fixed = floor_of((place - 0.5) * unit + 0.5);
  const int first = fold(fixed >> 8, extent, mode), second = fold((fixed >> 8) + 1, extent, mode);
  const bool is_clamped = mode == cudaAddressModeClamp && first == second;
  return {{first, second}, is_clamped ? 0 : static_cast<int>(fixed & 255)};
}

/// To so many significant bits, with ties away from zero.
double rounded(double value, int bits) {
  if (!std::isfinite(value)) return value;
  const std::uint64_t half = std::uint64_t{1} << (52 - bits);
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) + half) & ~(2 * half - 1));
}

/// Reads and converts the texels of one texture. Doubles hold every kind of channel exactly.
class Reader {
 public:
  explicit Reader(const Texture& texture)
      : texture_{texture},
        bits_{texture.texels.format.x},
        kind_{texture.texels.format.f},
        channels_{static_cast<int>(texture.texels.texel_bytes() * 8 >> std::countr_zero(unsigned(bits_)))} {}

  Sample point(int x, int y, int z) const {
    const std::byte* const texel = locate(x, y, z);
    return each_channel([&](int c) {
      if (texel == nullptr) return border_word(c);
      return bits_ == 32 ? load<unsigned>(texel, c) : word_of(channel(texel, c));
    });
  }

  Sample linear(const Taps& x, const Taps& y, const Taps& z) const {
    struct Tap {
      const std::byte* texel;
      int weight;
    } taps[8];
    int count = 0;
    for (int k = 0; k < (z.weight == 0 ? 1 : 2); ++k) {
      const int slice = k == 0 ? unit - z.weight : z.weight;
      const int right = part_of(slice, x.weight), left = slice - right;
      const int first = part_of(left, unit - y.weight), last = part_of(right, y.weight);
      const int weights[4] = {first, right - last, left - first, last};
      for (int i = 0; i < 4; ++i)
        if (weights[i] != 0) taps[count++] = {locate(x.index[i % 2], y.index[i / 2], z.index[k]), weights[i]};
    }
    return each_channel([&](int c) {
      double sum = 0;
      for (const auto& [texel, weight] : std::span{taps, taps + count})
        sum += weight * (texel ? channel(texel, c) : border(c));
      return std::bit_cast<unsigned>(blend_of(sum / unit));
    });
  }

 private:
  /// No loop, so that the words stay in registers.
  template <class Word>
  Sample each_channel(Word word) const {
    if (channels_ == 1) return {{word(0), 0, 0, 0}};
    if (channels_ == 2) return {{word(0), word(1), 0, 0}};
    return {{word(0), word(1), word(2), word(3)}};
  }

  bool is_float() const { return kind_ == cudaChannelFormatKindFloat; }
  bool is_signed() const { return kind_ == cudaChannelFormatKindSigned; }
  bool is_scaled() const { return !is_float() && texture_.sampling.readMode == cudaReadModeNormalizedFloat; }
  double full_scale(int bits) const { return (1 << (is_signed() ? bits - 1 : bits)) - 1; }

  const std::byte* locate(int x, int y, int z) const {
    if (x == outside || y == outside || z == outside) return nullptr;
    const std::size_t bytes = channels_ * bits_ / 8;
    const std::byte* const texel = texture_.texels.address(x * bytes, y, z);
    if (detail::engine::watcher != nullptr) detail::engine::observer().on_read(texel, bytes);
    return texel;
  }

  template <class T>
  static T load(const std::byte* texel, int c) {
    T value;
    std::memcpy(&value, texel + c * sizeof value, sizeof value);
    return value;
  }

  /// Not for integers of 32 bits, which are only ever copied.
  double channel(const std::byte* texel, int c) const {
    if (is_float()) return bits_ == 32 ? load<float>(texel, c) : static_cast<float>(load<Half>(texel, c));
    if (is_signed()) return bits_ == 16 ? load<std::int16_t>(texel, c) : load<std::int8_t>(texel, c);
    return bits_ == 16 ? load<std::uint16_t>(texel, c) : load<std::uint8_t>(texel, c);
  }

  double border(int c) const {
    const double color = texture_.sampling.borderColor[c];
    return is_scaled() ? std::clamp(color, is_signed() ? -1.0 : 0.0, 1.0) * full_scale(bits_) : color;
  }

  unsigned border_word(int c) const {
    return is_scaled() ? word_of(border(c)) : std::bit_cast<unsigned>(texture_.sampling.borderColor[c]);
  }

  unsigned word_of(double value) const {
    if (is_scaled())
      return std::bit_cast<unsigned>(static_cast<float>(std::max(-1.0, value / full_scale(bits_))));
    return is_float() ? std::bit_cast<unsigned>(static_cast<float>(value)) : static_cast<int>(value);
  }

  /// Floats keep the precision of their texels, and integers come out with 16 bits.
  float blend_of(double mean) const {
    if (is_float()) return static_cast<float>(rounded(mean, bits_ == 32 ? 24 : 11));
    double wide = bits_ == 16 ? mean : mean * 257;
    if (bits_ == 8 && is_signed()) wide = mean * unit + std::floor(mean * 16) * 257 / 2048;
    wide = std::floor(wide + 0.5);
    return static_cast<float>(std::max(-1.0, wide / full_scale(16)));
  }

  const Texture& texture_;
  int bits_;
  cudaChannelFormatKind kind_;
  int channels_;
};

Taps taps_along(const Texture& texture, int axis, float coordinate, std::size_t size, bool linear) {
  if (size == 0) return {};
  return taps_of(coordinate, size, texture.sampling.addressMode[axis], texture.sampling.normalizedCoords != 0,
                 linear);
}

Taps layer_of(int layer, std::size_t count) {
  return {{static_cast<int>(std::min<std::size_t>(static_cast<unsigned>(layer), count - 1)), 0}, 0};
}

bool filters(const Texture& texture) {
  return texture.sampling.filterMode == cudaFilterModeLinear &&
         texture.resource.resType != cudaResourceTypeLinear;
}

Sample sample(const Texture& texture, const Taps& x, const Taps& y, const Taps& z) {
  const Reader reader{texture};
  return filters(texture) ? reader.linear(x, y, z) : reader.point(x.index[0], y.index[0], z.index[0]);
}

/// Most fetches are from inside a flat image of floats. This takes them with no look at other formats.
class FloatImage {
 public:
  explicit FloatImage(const Texture& texture) : texture_(texture), texels_(texture.texels) {}

  /// Empty for any other fetch.
  std::optional<float> at(float x, float y) const {
    const cudaChannelFormatDesc& format = texels_.format;
    const bool is_plain = format.f == cudaChannelFormatKindFloat && format.x == 32 && format.y == 0 &&
                          texels_.extent.depth == 0;
    if (!is_plain || detail::engine::watcher != nullptr) return std::nullopt;
    const std::uint64_t column = fixed_point(x, texels_.extent.width),
                        row = fixed_point(y, texels_.extent.height);
    if (column == beyond || row == beyond) return std::nullopt;

    const std::byte* const first = texels_.data + row / unit * texels_.pitch + column / unit * sizeof(float);
    const auto texel = [&](std::size_t offset) {
      float value = 0;
      std::memcpy(&value, first + offset, sizeof value);
      return value;
    };
    const int right = static_cast<int>(column % unit), down = static_cast<int>(row % unit);
    if (!filters(texture_)) return texel(0);
    const auto term = [&](int weight, std::size_t offset) {
      return weight == 0 ? 0 : weight * double{texel(offset)};
    };
    const int upper_left = part_of(unit - right, unit - down), lower_right = part_of(right, down);
    const double sum = 0 + term(upper_left, 0) + term(right - lower_right, sizeof(float)) +
                       term(unit - right - upper_left, texels_.pitch) +
                       term(lower_right, texels_.pitch + sizeof(float));
    return static_cast<float>(rounded(sum / unit, 24));
  }

 private:
  static constexpr std::uint64_t beyond = ~std::uint64_t{0};

  /// The first tap in 256ths of a texel, or `beyond` unless all the taps are inside.
  std::uint64_t fixed_point(float coordinate, std::size_t size) const {
    const bool is_normalized = texture_.sampling.normalizedCoords != 0;
    const float end = is_normalized ? 1 : static_cast<float>(static_cast<int>(size));
    if (std::isnan(coordinate) || coordinate < 0 || coordinate >= end) return beyond;
    const double place = is_normalized ? in_texels(coordinate, size) : coordinate;
    const auto fixed = static_cast<std::int64_t>(place * unit + (filters(texture_) ? 0.5 : 0)) -
                       (filters(texture_) ? unit / 2 : 0);
    const auto last = (static_cast<std::int64_t>(size) - 1) * unit + (filters(texture_) ? 0 : unit - 1);
    return fixed >= 0 && fixed <= last ? fixed : beyond;
  }

  const Texture& texture_;
  const cudaArray& texels_;
};

[[gnu::flatten, gnu::noinline]] Sample sample_any(const Texture& texture, Spot spot) {
  const auto [width, height, depth] = texture.texels.extent;
  const bool linear = filters(texture), layered = (texture.texels.flags & cudaArrayLayered) != 0;
  // A plain 1D array is one row, read along its upper edge: a border above it takes half the weight.
  const std::size_t rows = layered ? height : texture.texels.rows();
  return sample(texture, taps_along(texture, 0, spot.x, width, linear),
                taps_along(texture, 1, spot.y, rows, linear),
                layered ? layer_of(spot.layer, depth) : taps_along(texture, 2, spot.z, depth, linear));
}

}  // namespace

[[gnu::flatten]] Sample sample_at(cudaTextureObject_t handle, Spot spot, Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  const std::optional<float> value = FloatImage{texture}.at(spot.x, spot.y);
  return value ? Sample{{std::bit_cast<unsigned>(*value), 0, 0, 0}} : sample_any(texture, spot);
}

Sample sample_cube(cudaTextureObject_t handle, Spot direction, Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  if ((texture.texels.flags & cudaArrayCubemap) == 0)
    fail_kernel(Fault::illegal_address, "the texture is no cubemap", site);
  const auto [x, y, z, layer] = direction;
  struct Face {
    int number;
    float major, s, t;
  } face = z >= 0 ? Face{4, z, x, -y} : Face{5, -z, -x, -y};
  if (std::abs(y) > face.major) face = y >= 0 ? Face{2, y, x, z} : Face{3, -y, x, -z};
  if (std::abs(x) > face.major) face = x >= 0 ? Face{0, x, -z, -y} : Face{1, -x, z, -y};
  const auto across = [&](float along) {
    return taps_of((along / face.major + 1) / 2, texture.texels.extent.width, cudaAddressModeClamp, true,
                   filters(texture));
  };
  const int cube = layer_of(layer, texture.texels.extent.depth / 6).index[0];
  return sample(texture, across(face.s), across(face.t), {{6 * cube + face.number, 0}, 0});
}

[[gnu::flatten]] Sample sample_index(cudaTextureObject_t handle, int index, Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  if (index < 0 || std::cmp_greater_equal(index, texture.texels.extent.width)) return {};
  return Reader{texture}.point(index, 0, 0);
}

Sample sample_corners(cudaTextureObject_t handle, Spot spot, int channel, Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  const Taps x = taps_along(texture, 0, spot.x, texture.texels.extent.width, true);
  const Taps y = taps_along(texture, 1, spot.y, texture.texels.extent.height, true);
  const auto corner = [&](int i, int j) {
    return Reader{texture}.point(x.index[i], y.index[j], 0).words[channel & 3];
  };
  return {{corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)}};
}

void* surface_address(cudaSurfaceObject_t surface, int x, int y, int z, int bytes,
                      cudaSurfaceBoundaryMode mode, Site site) noexcept {
  const cudaArray& array = texture_in_kernel(surface, site).texels;
  if (x % bytes != 0)
    fail_kernel(Fault::misaligned_address, "x of a surface counts bytes, and must be a multiple of the size",
                site);
  const auto inside = [](int index, std::size_t count) {
    return std::max(0, std::min(index, static_cast<int>(count) - 1));
  };
  const int column = inside(x / bytes, array.pitch / bytes), row = inside(y, array.rows());
  const int slice = inside(z, array.slices());
  if (column * bytes != x || row != y || slice != z) {
    if (mode == cudaBoundaryModeZero) return nullptr;
    if (mode == cudaBoundaryModeTrap)
      fail_kernel(Fault::illegal_address, "an access outside a surface", site);
  }
  return array.address(column * bytes, row, slice);
}

}  // namespace isogrid::cc
