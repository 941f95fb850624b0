// It is included once for each instruction set, after pixels-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

#if ISOGRID_FUSED_VECTORS

HWY_INLINE hn::Vec<Floats> all(float value) { return hn::Set(Floats{}, value); }

/// `YuvToRgb` up to its clamp, so from about 0 to 1. The chroma has had its zero taken off.
HWY_INLINE PixelVectors<3> unclamped_rgb(const YuvToRgb& to_rgb, hn::Vec<Floats> y, hn::Vec<Floats> u,
                                         hn::Vec<Floats> v) {
  const auto luma = hn::MulAdd(y, all(to_rgb.luma_scale), all(to_rgb.luma_offset));
  return {hn::MulAdd(v, all(to_rgb.red_v), luma),
          hn::MulAdd(u, all(to_rgb.green_u), hn::MulAdd(v, all(to_rgb.green_v), luma)),
          hn::MulAdd(u, all(to_rgb.blue_u), luma)};
}

#endif

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
