#include "cuda/fill.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <mutex>

#include "core/text.hpp"
#include "cuda/driver.hpp"
#include "cuda/errors.hpp"
#include "cuda/fill_job.hpp"
#include "isogrid/kernel/grid.hpp"
#include "isogrid/memory/copy.hpp"
#include "jit/compiler.hpp"
#include "jit/launch.hpp"

namespace isogrid::detail {

namespace {

static_assert(sizeof FillJob::pattern == max_fill_bytes);

std::string code_of_kernels([[maybe_unused]] int device) {
#ifdef ISOGRID_WITHOUT_NVCC
  const GpuTarget target = target_of(device);
  return code_for(nvrtc_compiler(target.capability, target.driver), "#include \"cuda/fill.cu\"\n");
#else
  static constexpr unsigned char fat_binary[] = {
#include "fill_fat_binary.inc"
  };
  return {std::begin(fat_binary), std::end(fat_binary)};
#endif
}

struct FillKernel {
  std::size_t word_bytes;
  CUkernel handle;
};

/// Widest first. A CUDA library belongs to no context, so these serve after a reset too.
const std::array<FillKernel, 3>& kernels(int device) {
  static std::mutex mutex;
  static auto& loaded = *new std::map<int, std::array<FillKernel, 3>>;
  const std::scoped_lock lock{mutex};
  if (const auto found = loaded.find(device); found != loaded.end()) return found->second;
  CUlibrary library = nullptr;
  check(driver().cuLibraryLoadData(&library, code_of_kernels(device).data(), nullptr, nullptr, 0, nullptr,
                                   nullptr, 0),
        "fill");
  std::array<FillKernel, 3> all{{{16, nullptr}, {4, nullptr}, {1, nullptr}}};
  for (auto& [word_bytes, handle] : all)
    check(driver().cuLibraryGetKernel(&handle, library, text("isogrid_fill_", word_bytes).c_str()), "fill");
  return loaded[device] = all;
}

}  // namespace

void fill_on(const Stream& stream, const Rows& to, std::span<const std::byte> element) {
  const auto layout =
      reinterpret_cast<std::uintptr_t>(to.data) | static_cast<std::uintptr_t>(to.bytes | to.pitch);
  const auto [word_bytes, kernel] =
      *std::ranges::find_if(kernels(stream.context.device), [&](const FillKernel& candidate) {
        const auto [smaller, larger] = std::minmax({element.size(), candidate.word_bytes});
        return layout % candidate.word_bytes == 0 && larger % smaller == 0;
      });

  const std::size_t period_bytes = std::max(element.size(), word_bytes);
  FillJob job{{}, static_cast<unsigned>(period_bytes / word_bytes), to.data, to.count, to.bytes, to.pitch};
  for (std::size_t at = 0; at < period_bytes; at += element.size())
    std::memcpy(job.pattern + at, element.data(), element.size());

  constexpr Index threads = 256, words_per_thread = 4, most_blocks = Index{1} << 20;
  const Index blocks = divide_up(to.bytes / static_cast<Index>(word_bytes), threads * words_per_thread);
  const auto across = static_cast<unsigned>(round_up(std::min(blocks, most_blocks), job.period));
  const auto down = static_cast<unsigned>(std::min<Index>(to.count, max_blocks_yz));
  void* arguments[] = {&job};
  check(driver().cuLaunchKernel(reinterpret_cast<CUfunction>(kernel), across, down, 1, threads, 1, 1, 0,
                                stream.handle, arguments, nullptr),
        "fill");
}

}  // namespace isogrid::detail
