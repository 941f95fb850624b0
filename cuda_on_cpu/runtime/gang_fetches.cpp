// The calls that a kernel's vector code makes in place of one texture fetch for each lane.

#include <bit>
#include <cstdint>

#include "cpu/instruction_set.hpp"
#include "engine/ordering.hpp"
#include "isogrid_cc/runtime/fetch.hpp"
#include "runtime/vector_sampling.hpp"

namespace isogrid::cc {
namespace {

const VectorFetches& fetches() {
  static const VectorFetches& chosen = vector_fetches(detail::default_instruction_set());
  return chosen;
}

/// Null if the texture must be read lane by lane, which also reports a bad handle and tells the checker.
const runtime::Texture* texture_for_vectors(cudaTextureObject_t handle) {
  const runtime::Texture* const texture = runtime::find_texture(handle);
  if (texture == nullptr || detail::engine::watcher != nullptr) return nullptr;
  const std::size_t span = texture->texels.span();
  return span >= sizeof(std::int32_t) && span <= INT32_MAX ? texture : nullptr;
}

template <class FetchLane>
void fetch_for_gang(cudaTextureObject_t handle, const FetchRows* arguments, FetchRows* results, unsigned mask,
                    VectorFetch fetch_vectors, FetchLane fetch_lane) {
  const runtime::Texture* const texture = texture_for_vectors(handle);
  for (; mask != 0; mask >>= FetchRows::lanes, ++arguments, ++results) {
    const unsigned own = mask & ((1U << FetchRows::lanes) - 1);
    if (texture != nullptr && fetch_vectors(*texture, *arguments, *results, own)) continue;
    for (unsigned left = own; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const Sample sample = fetch_lane([&](int row) { return arguments->rows[row][lane]; });
      for (int row = 0; row < 4; ++row) results->rows[row][lane] = static_cast<int>(sample.words[row]);
    }
  }
}

}  // namespace

// Each 16 lanes of the gang have their own `FetchRows`, one after the other.

extern "C" void isogrid_sample_at_gang(cudaTextureObject_t handle, const FetchRows* arguments,
                                       FetchRows* results, unsigned mask, Site site) noexcept {
  fetch_for_gang(handle, arguments, results, mask, fetches().at, [=](auto argument) {
    const auto coordinate = [&](int axis) { return std::bit_cast<float>(argument(axis)); };
    return sample_at(handle, coordinate(0), coordinate(1), coordinate(2), argument(3), site);
  });
}

extern "C" void isogrid_sample_index_gang(cudaTextureObject_t handle, const FetchRows* arguments,
                                          FetchRows* results, unsigned mask, Site site) noexcept {
  fetch_for_gang(handle, arguments, results, mask, fetches().index,
                 [=](auto argument) { return sample_index(handle, argument(0), site); });
}

}  // namespace isogrid::cc
