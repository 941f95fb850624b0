// Included once for each instruction set, by simd.cpp.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

template <class T, int Channels>
struct Deinterleave {
  static void run(const std::byte* packed, int count, Planes strip) {
    const hn::ScalableTag<T> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    const auto planes = make_run<Channels>([&](int c) { return reinterpret_cast<T*>(plane_at(strip, c)); });
    const auto split = [&](const void* from, const Run<T*, Channels>& to, int i) HWY_ATTR {
      hn::Vec<decltype(d)> v[4];
      const T* const pixels = static_cast<const T*>(from);
      if constexpr (Channels == 2) hn::LoadInterleaved2(d, pixels, v[0], v[1]);
      if constexpr (Channels == 3) hn::LoadInterleaved3(d, pixels, v[0], v[1], v[2]);
      if constexpr (Channels == 4) hn::LoadInterleaved4(d, pixels, v[0], v[1], v[2], v[3]);
      for (int c = 0; c < Channels; ++c) hn::StoreU(v[c], d, to[c] + i);
    };

    constexpr std::size_t pixel_bytes = Channels * sizeof(T);
    if (count < lanes) {
      T padded[Channels * hn::MaxLanes(d)] = {};
      std::memcpy(padded, packed, count * pixel_bytes);
      split(padded, make_run<Channels>([&](int c) { return padded + c * lanes; }), 0);
      for (int c = 0; c < Channels; ++c) std::memcpy(planes[c], padded + c * lanes, count * sizeof(T));
      return;
    }
    // The last vector overlaps the one before it, so that it ends with the row.
    for (int i = 0; i < count - lanes; i += lanes) {
      // The next strip but one is most likely further along this row.
      for (int line = 0; line < Channels * lanes * int{sizeof(T)}; line += 64)
        __builtin_prefetch(packed + (i + 2 * strip_length) * pixel_bytes + line);
      split(packed + i * pixel_bytes, planes, i);
    }
    split(packed + (count - lanes) * pixel_bytes, planes, count - lanes);
  }
};

template <class T, int Channels>
struct Interleave {
  static void run(Planes strip, int count, std::byte* packed) {
    const hn::ScalableTag<T> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    auto planes = make_run<Channels>([&](int c) { return reinterpret_cast<const T*>(plane_at(strip, c)); });
    const auto join = [&](int i, void* to) HWY_ATTR {
      const auto v = [&](int c) HWY_ATTR { return hn::LoadU(d, planes[c] + i); };
      T* const pixels = static_cast<T*>(to);
      if constexpr (Channels == 2) hn::StoreInterleaved2(v(0), v(1), d, pixels);
      if constexpr (Channels == 3) hn::StoreInterleaved3(v(0), v(1), v(2), d, pixels);
      if constexpr (Channels == 4) hn::StoreInterleaved4(v(0), v(1), v(2), v(3), d, pixels);
    };

    constexpr std::size_t pixel_bytes = Channels * sizeof(T);
    if (count < lanes) {
      T padded[Channels * hn::MaxLanes(d)] = {};
      for (int c = 0; c < Channels; ++c)
        planes[c] = static_cast<T*>(std::memcpy(padded + c * lanes, planes[c], count * sizeof(T)));
      join(0, padded);
      std::memcpy(packed, padded, count * pixel_bytes);
      return;
    }
    for (int i = 0; i < count - lanes; i += lanes) join(i, packed + i * pixel_bytes);
    join(count - lanes, packed + (count - lanes) * pixel_bytes);
  }
};

/// Calls `Routine<T, Channels>::run` for the format. Only the size of a channel matters, not its type.
template <template <class, int> class Routine, class... Args>
void for_format(PixelFormat format, Args... args) {
  using Function = void (*)(Args...);
  static constexpr Function routines[3][3] = {
      {Routine<std::uint8_t, 2>::run, Routine<std::uint8_t, 3>::run, Routine<std::uint8_t, 4>::run},
      {Routine<std::uint16_t, 2>::run, Routine<std::uint16_t, 3>::run, Routine<std::uint16_t, 4>::run},
      {Routine<std::uint32_t, 2>::run, Routine<std::uint32_t, 3>::run, Routine<std::uint32_t, 4>::run}};
  routines[format.channel_bytes / 2][format.channels - 2](args...);
}

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
