#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/chain/masked.hpp"
#include "isogrid/core/tuple.hpp"
#include "isogrid/memory/wide_access.hpp"

// How compiled loops read and write the planes of a strip. Each object copies its pointers, so that the
// compiler knows that no store changes them.
namespace isogrid::detail {

template <class T>
inline constexpr int planes_of = channels_of<T>;

template <class T>
inline constexpr int planes_of<Masked<T>> = planes_of<T> + 1;

template <class T>
class PlaneAccess {
 public:
  ISOGRID_INLINE explicit PlaneAccess(Planes planes)
      : planes_{make_run<planes_of<T>>([&](int plane) { return plane_at(planes, plane); })} {}

  ISOGRID_INLINE T operator()(int i) const {
    if constexpr (is_masked<T>)
      return {value_at(i), load<std::uint8_t>(flag(i)) != 0};
    else
      return value_at(i);
  }

  ISOGRID_INLINE void put(int i, const T& given) const {
    const Masked<Plain> masked = as_masked(given);
    unrolled<channels_of<Plain>>([&](int c) { store(address(c, i), channel(masked.value, c)); });
    if constexpr (is_masked<T>) store(flag(i), static_cast<std::uint8_t>(masked.kept));
  }

 private:
  using Plain = Unmasked<T>;

  ISOGRID_INLINE std::byte* address(int c, int i) const {
    return planes_[c] + i * Index{sizeof(ChannelOf<Plain>)};
  }
  ISOGRID_INLINE std::byte* flag(int i) const { return planes_[planes_of<T> - 1] + i; }

  ISOGRID_INLINE Plain value_at(int i) const {
    if constexpr (PixelTraits<Plain>::is_vec)
      return make_pixel<Plain>([&](int c) { return load<ChannelOf<Plain>>(address(c, i)); });
    else
      return load<Plain>(address(0, i));
  }

  Run<std::byte*, planes_of<T>> planes_;
};

template <class T>
using PlaneWriter = PlaneAccess<T>;

// The inputs of a point loop. `OfChannel` reads one plane of the same.

template <class T>
struct PlaneReader : PlaneAccess<T> {
  using Value = T;
  using OfChannel = PlaneReader<ChannelOf<T>>;
  static constexpr bool blends = false, is_join = false;

  ISOGRID_INLINE explicit PlaneReader(const LoopCall& call) : PlaneAccess<T>{call.input} {}
};

/// Ends a bilinear resize, which saves storing its result only to load it again.
template <class T>
struct BlendReader {
  using Value = T;
  using OfChannel = BlendReader<ChannelOf<T>>;
  static constexpr bool blends = true, is_join = false;

  PlaneAccess<T> upper, lower;
  float weight;

  ISOGRID_INLINE explicit BlendReader(const LoopCall& call)
      : upper{call.input}, lower{call.lower}, weight{call.weight} {}

  ISOGRID_INLINE T operator()(int i) const { return lerp_pixels(upper(i), lower(i), weight); }
};

template <class Joined>
struct JoinReader;

template <class... Ts>
struct JoinReader<Tuple<Ts...>> {
  using Value = Tuple<Ts...>;
  using OfChannel = JoinReader;
  static constexpr bool blends = false, is_join = true;

  Tuple<PlaneAccess<Ts>...> inputs;

  ISOGRID_INLINE explicit JoinReader(const LoopCall& call) : inputs{in_turn(call.input)} {}

  ISOGRID_INLINE Value operator()(int i) const {
    return with_elements(inputs, [i](const auto&... each) { return Value{each(i)...}; });
  }

 private:
  ISOGRID_INLINE static Tuple<PlaneAccess<Ts>...> in_turn(Planes next) {
    return {PlaneAccess<Ts>{std::exchange(next, next + planes_of<Ts>)}...};
  }
};

}  // namespace isogrid::detail
