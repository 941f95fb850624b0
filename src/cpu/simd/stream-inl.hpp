// Included once for each instruction set, by simd.cpp.

HWY_BEFORE_NAMESPACE();
namespace isogrid::detail::HWY_NAMESPACE {

/// Only whole cache lines stream. A part of one would cost a partial write to memory.
inline void stream(const void* from, std::byte* to, std::size_t bytes) {
  constexpr std::size_t line = 64;
  const hn::ScalableTag<std::uint8_t> d;
  const auto* const source = static_cast<const std::uint8_t*>(from);
  const std::size_t head = HWY_MIN(bytes, -reinterpret_cast<std::uintptr_t>(to) % line);
  const std::size_t tail = HWY_TARGET == HWY_SCALAR ? head : bytes - (bytes - head) % line;

  if (head > 0) std::memcpy(to, source, head);
  for (std::size_t i = head; i < tail; i += hn::Lanes(d))
    hn::Stream(hn::LoadU(d, source + i), d, reinterpret_cast<std::uint8_t*>(to + i));
  if (tail < bytes) std::memcpy(to + tail, source + tail, bytes - tail);
}

}  // namespace isogrid::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
