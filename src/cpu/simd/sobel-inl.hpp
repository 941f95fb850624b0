// Included once for each instruction set, by simd.cpp, after taps-inl.hpp.

HWY_BEFORE_NAMESPACE();

namespace isogrid::detail::HWY_NAMESPACE {

/// The derivatives of 16-bit integers are under 2^24, so floats would not round them either.
template <class Stored, Gradient Which, class D>
HWY_INLINE void sobel_of(D d, const Taps& taps, float unit, int count, std::byte* to) {
  constexpr int width = hn::MaxLanes(D{});
  if constexpr (width > 1)
    if (count < width) return sobel_of<Stored, Which>(hn::CappedTag<float, 1>{}, taps, unit, count, to);
  const auto planes = make_run<9>([&](int tap) { return plane_at(taps.first, tap); });
  // The unit is a power of two, so it may as well be applied last.
  const auto scale = hn::Set(d, Which == Gradient::x || Which == Gradient::y ? unit : unit * unit);
  for (Index next = 0; next < count; next += width) {
    const Index i = HWY_MIN(next, count - width);
    const auto difference = [&](int tap) HWY_ATTR {
      const hn::RebindToSigned<D> integers;
      return hn::Sub(load_as<Stored>(integers, planes[tap], i),
                     load_as<Stored>(integers, planes[8 - tap], i));
    };
    const auto falling = difference(8), rising = difference(2), across = difference(5), down = difference(7);
    const auto x = hn::ConvertTo(d, hn::Add(hn::Add(across, across), hn::Add(falling, rising)));
    const auto y = hn::ConvertTo(d, hn::Add(hn::Add(down, down), hn::Sub(falling, rising)));
    auto result = Which == Gradient::x ? x : y;
    if constexpr (Which != Gradient::x && Which != Gradient::y) result = fused(d, x, x, hn::Mul(y, y));
    result = hn::Mul(result, scale);
    if constexpr (Which == Gradient::magnitude) result = hn::Sqrt(result);
    store_at(d, result, to, i);
  }
}

template <class Stored>
void sobel(Gradient which, const Taps& taps, float unit, int count, std::byte* to) {
  const hn::ScalableTag<float> d;
  switch (which) {
    case Gradient::x: return sobel_of<Stored, Gradient::x>(d, taps, unit, count, to);
    case Gradient::y: return sobel_of<Stored, Gradient::y>(d, taps, unit, count, to);
    case Gradient::magnitude: return sobel_of<Stored, Gradient::magnitude>(d, taps, unit, count, to);
    case Gradient::squared_magnitude:
      return sobel_of<Stored, Gradient::squared_magnitude>(d, taps, unit, count, to);
  }
}

}  // namespace isogrid::detail::HWY_NAMESPACE

HWY_AFTER_NAMESPACE();
