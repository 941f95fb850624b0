#pragma once

#include "isogrid/core/qualifiers.hpp"
#include "isogrid/core/standard.hpp"

namespace isogrid {

namespace detail {

/// Conversions that the library makes unasked: those that cannot wrap, overflow or drop a fraction.
template <class From, class To>
concept Widens =
    std::is_arithmetic_v<From> && std::is_arithmetic_v<To> &&
    ((std::integral<From> && std::floating_point<To>) ||
     (std::integral<From> == std::integral<To> && (std::is_signed_v<To> || !std::is_signed_v<From>) &&
      std::numeric_limits<From>::digits <= std::numeric_limits<To>::digits));

}  // namespace detail

/// The N channels of a pixel. It is laid out as T[N], so `Vec<std::uint8_t, 3>` is packed BGR or RGB.
template <class T, int N>
struct Vec {
  static_assert(N >= 1, "isogrid: a Vec has at least one channel");

  T channels[N];

  ISOGRID_HD ISOGRID_INLINE constexpr T& operator[](int channel) { return channels[channel]; }
  ISOGRID_HD ISOGRID_INLINE constexpr const T& operator[](int channel) const { return channels[channel]; }

  ISOGRID_HD static constexpr int size() { return N; }

  template <class U>
    requires(!std::same_as<T, U> && detail::Widens<T, U>)
  ISOGRID_HD ISOGRID_INLINE constexpr operator Vec<U, N>() const {
    return widened<U>(std::make_integer_sequence<int, N>{});
  }

  bool operator==(const Vec&) const = default;

 private:
  template <class U, int... C>
  ISOGRID_HD ISOGRID_INLINE constexpr Vec<U, N> widened(std::integer_sequence<int, C...>) const {
    return {static_cast<U>(channels[C])...};
  }
};

template <class T, std::same_as<T>... Rest>
Vec(T, Rest...) -> Vec<T, 1 + sizeof...(Rest)>;

namespace detail {

/// Lets one body serve a Vec and a bare number, which counts as a pixel of one channel.
template <class P>
struct PixelTraits {
  using Channel = P;
  static constexpr int channels = 1;
  static constexpr bool is_vec = false;
  template <class U>
  using With = U;
};

template <class T, int N>
struct PixelTraits<Vec<T, N>> {
  using Channel = T;
  static constexpr int channels = N;
  static constexpr bool is_vec = true;
  template <class U>
  using With = Vec<U, N>;
};

template <class P>
using ChannelOf = typename PixelTraits<P>::Channel;

template <class P>
inline constexpr int channels_of = PixelTraits<P>::channels;

/// A pixel shaped like P, with channels of type U.
template <class P, class U>
using WithChannel = typename PixelTraits<P>::template With<U>;

template <class T>
inline constexpr bool is_float16 = false;

template <class P>
concept Pixel = std::is_arithmetic_v<ChannelOf<P>> || is_float16<ChannelOf<P>>;

template <class P>
ISOGRID_HD ISOGRID_INLINE constexpr auto& channel(P& pixel, [[maybe_unused]] int index) {
  if constexpr (PixelTraits<std::remove_const_t<P>>::is_vec)
    return pixel.channels[index];
  else
    return pixel;
}

template <class P, class F, int... C>
ISOGRID_HD ISOGRID_INLINE constexpr P make_pixel(const F& channel_at, std::integer_sequence<int, C...>) {
  return P{channel_at(C)...};
}

/// The pixel whose channel c is `channel_at(c)`. An expansion and not a loop: a loop over channels would make
/// the loop over pixels an outer one, which vectorisers give up on.
template <class P, class F>
ISOGRID_HD ISOGRID_INLINE constexpr P make_pixel(const F& channel_at) {
  return make_pixel<P>(channel_at, std::make_integer_sequence<int, channels_of<P>>{});
}

template <class F, int... I>
ISOGRID_HD ISOGRID_INLINE constexpr void unrolled(const F& body, std::integer_sequence<int, I...>) {
  (body(I), ...);
}

/// Calls body(0) ... body(N - 1), with no loop left for the optimiser to remove.
template <int N, class F>
ISOGRID_HD ISOGRID_INLINE constexpr void unrolled(const F& body) {
  unrolled(body, std::make_integer_sequence<int, N>{});
}

}  // namespace detail

// Arithmetic goes channel by channel, and promotes as C++ does: two Vecs of bytes add up to a Vec of ints.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator
#define ISOGRID_VEC_OPERATOR(op)                                                                    \
  template <class A, class B, int N>                                                                \
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator op(const Vec<A, N>& a, const Vec<B, N>& b) {    \
    return detail::make_pixel<Vec<decltype(a[0] op b[0]), N>>([&](int c) { return a[c] op b[c]; }); \
  }                                                                                                 \
  template <class A, int N, class B>                                                                \
    requires std::is_arithmetic_v<B>                                                                \
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator op(const Vec<A, N>& a, B b) {                   \
    return detail::make_pixel<Vec<decltype(a[0] op b), N>>([&](int c) { return a[c] op b; });       \
  }                                                                                                 \
  template <class A, class B, int N>                                                                \
    requires std::is_arithmetic_v<A>                                                                \
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator op(A a, const Vec<B, N>& b) {                   \
    return detail::make_pixel<Vec<decltype(a op b[0]), N>>([&](int c) { return a op b[c]; });       \
  }                                                                                                 \
  template <class A, int N, class B>                                                                \
  ISOGRID_HD ISOGRID_INLINE constexpr auto operator op## =                                          \
      (Vec<A, N> & a, const B& b)->decltype(static_cast<void>(a op b), a) {                         \
    const auto result = a op b;                                                                     \
    detail::unrolled<N>([&](int c) { a[c] = static_cast<A>(result[c]); });                          \
    return a;                                                                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)

ISOGRID_VEC_OPERATOR(+)
ISOGRID_VEC_OPERATOR(-)
ISOGRID_VEC_OPERATOR(*)
ISOGRID_VEC_OPERATOR(/)
#undef ISOGRID_VEC_OPERATOR

template <class T, int N>
ISOGRID_HD ISOGRID_INLINE constexpr auto operator-(const Vec<T, N>& a) {
  return detail::make_pixel<Vec<decltype(-a[0]), N>>([&](int c) { return -a[c]; });
}

/// With the two traits below, for `auto [b, g, r] = pixel`.
template <std::size_t Channel, class V>
  requires detail::PixelTraits<std::remove_cvref_t<V>>::is_vec
ISOGRID_HD ISOGRID_INLINE constexpr auto&& get(V&& pixel) {
  return static_cast<V&&>(pixel).channels[Channel];
}

}  // namespace isogrid

// NOLINTBEGIN(bugprone-std-namespace-modification): structured bindings look for these two
template <class T, int N>
struct std::tuple_size<isogrid::Vec<T, N>> : std::integral_constant<std::size_t, N> {};

template <std::size_t Channel, class T, int N>
struct std::tuple_element<Channel, isogrid::Vec<T, N>> {
  using type = T;
};
// NOLINTEND(bugprone-std-namespace-modification)
