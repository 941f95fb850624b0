#include "engine/cuda_waits.hpp"

#include <utility>

#include "engine/block.hpp"

namespace isogrid::detail::engine {

Votes vote(bool yes, Site site) noexcept { return running.block->vote(yes, site); }
void yield() noexcept { running.block->yield(); }
bool sleep(const Awaited& awaited, Site site) noexcept {
  return awaited.has_come() || running.block->sleep(awaited, site);
}
NamedBarrier& named_barrier(int name) { return running.block->named_barrier(name); }
const Path*& path() noexcept { return running.block->path(); }
std::uint32_t converge(Site site) noexcept { return running.block->converge(site); }
std::span<const std::byte> own_stack() noexcept { return running.block->own_stack(); }
void fail(std::exception_ptr failure) noexcept { running.block->fail(std::move(failure)); }

}  // namespace isogrid::detail::engine
