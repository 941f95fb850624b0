// Included once for each instruction set, by simd.cpp, after resample-inl.hpp.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

#if ISOGRID_FUSED_VECTORS

template <int Channels, int Channel = 0>
HWY_INLINE void blend_cells(Neighbours upper, Neighbours lower, hn::Vec<Floats> right, hn::Vec<Floats> down,
                            Run<float*, Channels> planes, int i) {
  const auto above = lerp_biased(biased_byte<Channel>(upper.left), biased_byte<Channel>(upper.right), right);
  const auto below = lerp_biased(biased_byte<Channel>(lower.left), biased_byte<Channel>(lower.right), right);
  hn::StoreU(lerp(above, below, down), Floats{}, planes[Channel] + i);
  if constexpr (Channel + 1 < Channels)
    blend_cells<Channels, Channel + 1>(upper, lower, right, down, planes, i);
}

#endif

template <int Channels>
void sample_bytes(const Cells& cells, int count, const std::uint8_t* image, Index pitch, Planes to) {
  const auto planes = make_run<Channels>([&](int c) { return reinterpret_cast<float*>(plane_at(to, c)); });
#if ISOGRID_FUSED_VECTORS
  for (int i = 0; i < count; i += lanes)
    blend_cells<Channels>(load_neighbours<Channels, 1>(image, cells.offset + i),
                          load_neighbours<Channels, 1>(image + pitch, cells.offset + i),
                          hn::Load(Floats{}, cells.right + i), hn::Load(Floats{}, cells.down + i), planes, i);
#else
  for (int i = 0; i < count; ++i)
    for (int c = 0; c < Channels; ++c) {
      const auto along = [&](const std::uint8_t* left) {
        return detail::lerp(left[c], left[Channels + c], cells.right[i]);
      };
      planes[c][i] =
          detail::lerp(along(image + cells.offset[i]), along(image + cells.offset[i] + pitch), cells.down[i]);
    }
#endif
}

inline void sample_any_bytes(const Cells& cells, int count, int channels, const std::byte* image, Index pitch,
                             Planes planes) {
  static constexpr decltype(&sample_bytes<1>) routines[] = {sample_bytes<1>, sample_bytes<2>, sample_bytes<3>,
                                                            sample_bytes<4>};
  routines[channels - 1](cells, count, reinterpret_cast<const std::uint8_t*>(image), pitch, planes);
}

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
