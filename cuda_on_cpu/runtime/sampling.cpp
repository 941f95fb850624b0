// The texture unit. CUDA's guide says only that weights have 8 bits; the roundings here are an H100's.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>

#include "engine/ordering.hpp"
#include "isogrid/core/float16.hpp"
#include "isogrid_cc/runtime/fetch.hpp"
#include "runtime/texel_format.hpp"

namespace isogrid::cc {

namespace {

using runtime::Texture;
using runtime::unit_weight;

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

double in_texels(double normalized, std::size_t size) {
  const auto steps = static_cast<double>(std::int64_t{1} << runtime::fraction_bits(size));
  return static_cast<double>(floor_of(normalized * steps)) * (static_cast<double>(size) / steps);
}

/// One weight's share of another.
int part_of(int one, int other) { return (one * other + unit_weight / 2) / unit_weight; }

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
  const std::int64_t fixed = floor_of((place - 0.5) * unit_weight + 0.5);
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
  explicit Reader(const Texture& texture) : format_{texture}, texels_{texture.texels} {}

  Sample point(int x, int y, int z) const {
    const std::byte* const texel = locate(x, y, z);
    return each_channel([&](int c) {
      if (texel == nullptr) return format_.border_word(c);
      return format_.bits() == 32 ? load<unsigned>(texel, c) : word_of(channel(texel, c));
    });
  }

  Sample linear(const Taps& x, const Taps& y, const Taps& z) const {
    // Most filtered fetches are at the center of a texel.
    if (x.weight == 0 && y.weight == 0 && z.weight == 0) {
      const Tap center{locate(x.index[0], y.index[0], z.index[0]), unit_weight};
      return blend({&center, 1});
    }
    Tap taps[8];
    std::size_t count = 0;
    for (int k = 0; k < (z.weight == 0 ? 1 : 2); ++k) {
      const int slice = k == 0 ? unit_weight - z.weight : z.weight;
      const int right = part_of(slice, x.weight), left = slice - right;
      const int first = part_of(left, unit_weight - y.weight), last = part_of(right, y.weight);
      const int weights[4] = {first, right - last, left - first, last};
      for (int i = 0; i < 4; ++i)
        if (weights[i] != 0) taps[count++] = {locate(x.index[i % 2], y.index[i / 2], z.index[k]), weights[i]};
    }
    return blend({taps, count});
  }

 private:
  struct Tap {
    const std::byte* texel;
    int weight;
  };

  Sample blend(std::span<const Tap> taps) const {
    return each_channel([&](int c) {
      double sum = 0;
      for (const auto& [texel, weight] : taps) sum += weight * (texel ? channel(texel, c) : border(c));
      return std::bit_cast<unsigned>(blend_of(sum / unit_weight));
    });
  }

  /// No loop, so that the words stay in registers.
  template <class Word>
  Sample each_channel(Word word) const {
    if (format_.channels() == 1) return {{word(0), 0, 0, 0}};
    if (format_.channels() == 2) return {{word(0), word(1), 0, 0}};
    return {{word(0), word(1), word(2), word(3)}};
  }

  const std::byte* locate(int x, int y, int z) const {
    if (x == outside || y == outside || z == outside) return nullptr;
    const std::size_t bytes = format_.bytes();
    const std::byte* const texel = texels_.address(x * bytes, y, z);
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
    if (format_.is_float())
      return format_.bits() == 32 ? load<float>(texel, c) : static_cast<float>(load<Half>(texel, c));
    if (format_.is_signed())
      return format_.bits() == 16 ? load<std::int16_t>(texel, c) : load<std::int8_t>(texel, c);
    return format_.bits() == 16 ? load<std::uint16_t>(texel, c) : load<std::uint8_t>(texel, c);
  }

  double border(int c) const { return double{format_.border(c)} * format_.border_scale(); }

  unsigned word_of(double value) const {
    if (format_.is_scaled())
      return std::bit_cast<unsigned>(
          static_cast<float>(std::max(-1.0, value / format_.full_scale(format_.bits()))));
    return format_.is_float() ? std::bit_cast<unsigned>(static_cast<float>(value)) : static_cast<int>(value);
  }

  /// Floats keep the precision of their texels, and integers come out with 16 bits.
  float blend_of(double mean) const {
    if (format_.is_float()) return static_cast<float>(rounded(mean, format_.precision()));
    double wide = format_.bits() == 16 ? mean : mean * 257;
    if (format_.bits() == 8 && format_.is_signed())
      wide = mean * unit_weight + std::floor(mean * 16) * 257 / 2048;
    wide = std::floor(wide + 0.5);
    return static_cast<float>(std::max(-1.0, wide / format_.full_scale(16)));
  }

  runtime::TexelFormat format_;
  const cudaArray& texels_;
};

Taps taps_along(const Texture& texture, int axis, float coordinate, std::size_t size, bool linear) {
  if (size == 0) return {};
  return taps_of(coordinate, size, texture.sampling.addressMode[axis], texture.sampling.normalizedCoords != 0,
                 linear);
}

Taps layer_of(int layer, std::size_t count) {
  return {{static_cast<int>(std::min<std::size_t>(static_cast<unsigned>(layer), count - 1)), 0}, 0};
}

Sample sample(const Texture& texture, const Taps& x, const Taps& y, const Taps& z) {
  const Reader reader{texture};
  return texture.filters() ? reader.linear(x, y, z) : reader.point(x.index[0], y.index[0], z.index[0]);
}

}  // namespace

[[gnu::flatten]] Sample sample_at(cudaTextureObject_t handle, float x, float y, float z, int layer,
                                  Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  const auto [width, height, depth] = texture.texels.extent;
  const bool linear = texture.filters(), layered = (texture.texels.flags & cudaArrayLayered) != 0;
  // A plain 1D array is one row, read along its upper edge: a border above it takes half the weight.
  const std::size_t rows = layered ? height : texture.texels.rows();
  return sample(texture, taps_along(texture, 0, x, width, linear), taps_along(texture, 1, y, rows, linear),
                layered ? layer_of(layer, depth) : taps_along(texture, 2, z, depth, linear));
}

Sample sample_cube(cudaTextureObject_t handle, float x, float y, float z, int layer, Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  if ((texture.texels.flags & cudaArrayCubemap) == 0)
    fail_kernel(Fault::illegal_address, "the texture is no cubemap", site);
  struct Face {
    int number;
    float major, s, t;
  } face = z >= 0 ? Face{4, z, x, -y} : Face{5, -z, -x, -y};
  if (std::abs(y) > face.major) face = y >= 0 ? Face{2, y, x, z} : Face{3, -y, x, -z};
  if (std::abs(x) > face.major) face = x >= 0 ? Face{0, x, -z, -y} : Face{1, -x, z, -y};
  const auto across = [&](float along) {
    return taps_of((along / face.major + 1) / 2, texture.texels.extent.width, cudaAddressModeClamp, true,
                   texture.filters());
  };
  const int cube = layer_of(layer, texture.texels.extent.depth / 6).index[0];
  return sample(texture, across(face.s), across(face.t), {{6 * cube + face.number, 0}, 0});
}

[[gnu::flatten]] Sample sample_index(cudaTextureObject_t handle, int index, Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  if (index < 0 || std::cmp_greater_equal(index, texture.texels.extent.width)) return {};
  return Reader{texture}.point(index, 0, 0);
}

Sample sample_corners(cudaTextureObject_t handle, float x, float y, int channel, Site site) noexcept {
  const Texture& texture = texture_in_kernel(handle, site);
  const Taps across = taps_along(texture, 0, x, texture.texels.extent.width, true);
  const Taps down = taps_along(texture, 1, y, texture.texels.extent.height, true);
  const auto corner = [&](int i, int j) {
    return Reader{texture}.point(across.index[i], down.index[j], 0).words[channel & 3];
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
