#include "check/kernel/memory.hpp"

#include <algorithm>

#include "check/checker.hpp"
#include "check/host/layout.hpp"
#include "check/kernel/launch_watcher.hpp"
#include "check/kernel/unwritten.hpp"
#include "engine/signal_frames.hpp"

namespace isogrid::check {
namespace {

/// Two kinds of device variable are not registered: the instances of a template, and a device function's
/// `static` without a mark. The symbol of the latter, and that of its guard, holds the function's.
bool is_unregistered_device_variable(const std::string& symbol, Path path) {
  if (demangle(symbol).ends_with('>')) return true;
  return std::ranges::any_of(frames_of(path), [&](const Frame& frame) {
    // The device's copy of a function has a suffix after a dot.
    const std::string name = frame.symbol.substr(0, frame.symbol.find('.'));
    const std::string own = name.starts_with("_Z") ? name.substr(2) : std::to_string(name.size()) + name;
    return symbol.starts_with("_ZZ" + own) || symbol.starts_with("_ZGVZ" + own);
  });
}

bool has_bad_index(const Thread& thread) {
  return thread.has_pending_report && thread.block->pending_report.type == PendingReport::Type::index;
}

}  // namespace

KernelMemory::KernelMemory() {
  by_site_.fill(&no_region_);
  recent_.fill(&no_region_);
}

void KernelMemory::add_shared(const void* memory, std::size_t bytes, const char* name) {
  own_regions_.push_back({.begin = address_of(memory),
                          .bytes = bytes,
                          .memory = Memory::shared,
                          .shared_index = shared_count_++,
                          .name = name != nullptr ? name : "",
                          .gap = name != nullptr ? gap_of_variable(bytes) : detail::engine::shared_gap});
}

void KernelMemory::add_clusters(const detail::engine::Clusters& clusters) {
  for (std::size_t at = 0, count = own_regions_.size(); at < count; ++at) {
    Region& own = own_regions_[at];
    if (own.memory != Memory::shared) continue;
    own.spans_cluster = true;
    for (int block = 0; block < clusters.shape.count(); ++block) {
      own_regions_.push_back({.begin = own.begin + (block + 1) * clusters.window.size(),
                              .bytes = own.bytes,
                              .memory = Memory::shared,
                              .shared_index = own.shared_index,
                              .spans_cluster = true,
                              .mirrored_block = block,
                              .name = own.name,
                              .gap = own.gap});
    }
  }
}

bool KernelMemory::is_mirror_in_use(Thread& thread, const Region& mirror, const Access& access) {
  if (thread.block->cluster[mirror.mirrored_block] != nullptr) return true;
  report_absent_block(mirror, access, thread.record(access));
  return false;
}

void KernelMemory::allow(const void* memory, std::size_t bytes) {
  add_unchecked(address_of(memory), bytes);
  checker().regions.each_variable_pointed_to(
      address_of(memory), bytes, [&](Region& variable) { passed_by_hosts_address_.push_back(&variable); });
}

Region& KernelMemory::add_unchecked(Address begin, std::size_t bytes) {
  return own_regions_.emplace_back(Region{.begin = begin, .bytes = bytes, .state = Region::State::unchecked});
}

Region* KernelMemory::find_region(Thread& thread, const Access& access) {
  for (Region* region : recent_)
    if (region->holds(access.address, access.bytes) && region->state != Region::State::freed) return region;
  Region* const region = look_up(thread, access);
  if (region == nullptr) return nullptr;
  // An argument may hold such an address by chance, in a member that was never set. So it must also be used.
  if (std::erase(passed_by_hosts_address_, region) != 0)
    report_hosts_address_in_kernel(*region, access, thread.record(access));
  return recent_[next_recent_++ % recent_.size()] = region;
}

Region* KernelMemory::near(Address address) {
  Region* nearest = checker().regions.near(address);
  if (interest.in_arena(address) || (nearest != nullptr && nearest->holds(address, 1))) return nearest;
  for (Region& region : own_regions_) {
    if (region.holds(address, 1)) return &region;
    if (region.is_near(address) &&
        (nearest == nullptr || region.distance(address) < nearest->distance(address)))
      nearest = &region;
  }
  return nearest;
}

Region* KernelMemory::look_up(Thread& thread, const Access& access) {
  Region* const region = near(access.address);
  if (region != nullptr && region->state != Region::State::freed &&
      region->holds(access.address, access.bytes))
    return region;
  const bool begins_inside = region != nullptr && region->holds(access.address, 1);
  if (!interest.in_arena(access.address) && (!begins_inside || region->state == Region::State::unchecked))
    return look_up_on_host(thread, access, begins_inside ? nullptr : region);

  if (has_bad_index(thread)) thread.has_pending_report = false;
  if (thread.carries_poison) report_unwritten_reads(thread);  // The index may be one of them.
  report_stray(region, access, thread.record(access));
  return nullptr;
}

Region* KernelMemory::look_up_on_host(Thread& thread, const Access& access, const Region* nearest) {
  const Record now = thread.record(access);
  const HostArea area = host_area_at(access.address);
  if (area.type == HostArea::Type::constants && !writes(access.use) && nearest == nullptr) {
    const auto [begin, end] =
        checker().regions.vacancy_around(access.address, area.begin, area.begin + area.bytes);
    return &add_unchecked(begin, std::max(end, access.address + access.bytes) - begin);
  }
  if (area.type == HostArea::Type::thread_locals && nearest == nullptr)
    return &add_unchecked(access.address, access.bytes);
  if (detail::engine::in_signal_handler()) return nullptr;  // That is host code, on the kernel's stack.

  const std::optional<Symbol> symbol =
      area.type != HostArea::Type::thread_locals ? symbol_at(access.address) : std::nullopt;
  if (area.type == HostArea::Type::statics && symbol &&
      is_unregistered_device_variable(symbol->name, now.path())) {
    Region& region =
        checker().regions.add_variable(symbol->begin, symbol->bytes, Memory::managed, demangle(symbol->name));
    region.gap = 0;
    if (region.holds(access.address, access.bytes)) return &region;
  }

  const bool may_be_wild = thread.carries_poison;
  if (may_be_wild) report_unwritten_reads(thread);
  if ((nearest != nullptr && !symbol) || area.type == HostArea::Type::nothing) {
    if (has_bad_index(thread) && nearest != nullptr) thread.has_pending_report = false;
    report_stray(nearest, access, now);
  } else if (!has_bad_index(thread)) {
    report_kernel_in_host_memory(access, now);
  }
  if (area.type == HostArea::Type::nothing ||
      (writes(access.use) && (area.type == HostArea::Type::constants || may_be_wild)))
    thread.launch->end_kernel(false);
  return nullptr;
}

}  // namespace isogrid::check
