#include "check/reports/faults.hpp"

#include <map>

#include "check/checker.hpp"
#include "check/host/layout.hpp"
#include "check/host/threads.hpp"
#include "check/reports/describe.hpp"
#include "check/reports/harmless.hpp"
#include "core/text.hpp"

namespace isogrid::check {
namespace {

using detail::text;

void report_error(Kind kind, Path first, Path second, detail::FunctionRef<Finding()> describe) {
  checker().reporter.report({kind, Severity::error, first, second}, describe);
}

/// Of one access, in or beside a region.
Finding finding_of(const Region* region, const Access& access, Record now, std::string hint) {
  Finding finding{{access_by(now, access.bytes)}, {}, std::move(hint)};
  if (region != nullptr) finding.notes.push_back(place_in(*region, access.address));
  return finding;
}

void note_origin(Finding& finding, Path unwritten_from) {
  if (unwritten_from != 0)
    finding.notes.push_back({"a kernel has copied unwritten bytes there, which it read at", unwritten_from});
}

Stream host_thread_of(Record record) {
  const Operation* const operation = checker().timelines.find(record.serial());
  return operation != nullptr ? operation->host_thread : host_threads().identity();
}

const char* hint_between_streams(Record now, Record earlier) {
  if (earlier.use() == Use::block_atomic_write || now.use() == Use::block_atomic_write)
    return "use atomics of device scope";
  if (host_thread_of(now) != host_thread_of(earlier)) {
    return "these come from two host threads; order them by an event, or sync in the first and then tell the "
           "second, by a lock, an atomic or a join";
  }
  if (now.serial() == 0)
    return "sync the stream, or an event recorded after that work, before the host does this";
  const Operation* const first = checker().timelines.find(earlier.serial());
  const Operation* const second = checker().timelines.find(now.serial());
  if (first != nullptr && second != nullptr && second->overlapped == first->first)
    return "this launch may start before that one ends; call cudaGridDependencySynchronize before the access";
  if (first != nullptr && first->type == Operation::Type::host)
    return "do this on the host before the call, or after a sync";
  if (first != nullptr && first->type == Operation::Type::copy) {
    return "put both on one stream, or make the second's stream wait for an event after the copy; even "
           "cudaMemcpy "
           "may return before its bytes reach the device";
  }
  return "put both on one stream, or record an event after the first and make the second's stream wait for "
         "it";
}

const char* hint_within_launch(Record now, Record earlier, Race race, bool is_in_cluster) {
  const bool one_block = now.serial() == earlier.serial();
  if (race == Race::same_value) return "both write the same value, which does no harm; one thread would do";
  if (race == Race::writer_lacks_fence)
    return "the writer needs a fence (__threadfence) between its data and the flag or lock that hands it "
           "over";
  if (race == Race::reader_lacks_fence) {
    return "this load may come from a stale cache; put a fence (__threadfence) after the flag or lock, or "
           "make the "
           "load volatile or atomic";
  }
  if (race == Race::source_in_flight)
    return "the copy may still be reading; its own thread must first wait (cp.async.bulk.wait_group.read)";
  if (earlier.use() == Use::async_copy) {
    return "__syncthreads does not wait for the copy; its own thread must first (__pipeline_wait_prior, "
           "cp.async.wait_group, cp.async.bulk.wait_group or cooperative_groups::wait), or this one must "
           "wait at the copy's mbarrier";
  }
  if (!one_block && is_in_cluster)
    return "put a barrier of the cluster (cluster.sync) between them, or use atomics";
  if (!is_plain(now.use()) && !is_plain(earlier.use()) && !one_block &&
      (now.use() == Use::block_atomic_write || earlier.use() == Use::block_atomic_write))
    return "a block-scope atomic is not atomic between blocks; use one of device scope";
  if (is_atomic(now.use()) || is_atomic(earlier.use()))
    return one_block ? "make both accesses atomic, or put a barrier between them"
                     : "make both accesses atomic, or move one to another launch";
  if (!one_block) {
    return "no barrier orders two blocks: give each its own memory, use atomics, or split the kernel in two; "
           "a flag or lock orders them only after a fence (__threadfence)";
  }
  if (now.thread() / detail::warp_size == earlier.thread() / detail::warp_size)
    return "put a barrier (__syncthreads) or, within a warp, a warp sync (__syncwarp) between them, or use "
           "atomics";
  return "put a barrier (__syncthreads) between them, or use atomics";
}

}  // namespace

void report_race(const Region* region, const Access& access, Record now, Record earlier, Race race) {
  Timelines& timelines = checker().timelines;
  const bool one_launch =
      now.serial() == earlier.serial() || timelines.find(now.serial()) == timelines.find(earlier.serial());
  Kind kind = Kind::stream_race;
  if (one_launch)
    kind = region != nullptr && region->memory == Memory::shared ? Kind::shared_race : Kind::global_race;

  const Severity severity =
      race == Race::same_value || race == Race::reader_lacks_fence ? Severity::warning : Severity::error;
  checker().reporter.report({kind, severity, now.path(), earlier.path()}, [&] {
    Finding finding =
        finding_of(region, access, now,
                   one_launch ? hint_within_launch(now, earlier, race, kind == Kind::shared_race)
                              : hint_between_streams(now, earlier));
    Party& other = finding.parties.emplace_back(access_by(earlier));
    other.what = "is not ordered with " + other.what +
                 (one_launch || other.kernel.empty() ? "" : " of " + other.kernel);
    if (region == nullptr) finding.notes.push_back({"in ordinary host memory"});
    finding.is_harmless = kind == Kind::global_race && !writes(earlier.use()) &&
                          now.serial() > earlier.serial() &&
                          is_compaction_in_place(now.path(), earlier.path());
    if (!one_launch) note_launch(finding, earlier);
    note_launch(finding, now);
    return finding;
  });
}

void report_stray(const Region* region, const Access& access, Record now) {
  report_error(kind_of_stray(region, access), now.path(), 0, [&] {
    Finding finding = describe_stray(region, access);
    finding.parties.push_back(access_by(now, access.bytes));
    note_launch(finding, now);
    return finding;
  });
}

void report_bad_index(std::int64_t index, std::string_view array_type, Record now) {
  report_error(Kind::out_of_bounds, now.path(), 0, [&] {
    Finding finding{
        {party(text("index ", index, " into an array of type ", array_type, " by ", who(now)), now)},
        {},
        "check the index against the array's length, or make the array longer"};
    note_launch(finding, now);
    return finding;
  });
}

void report_misaligned(const Region* region, Address address, std::size_t alignment, Record now) {
  report_error(Kind::misaligned, now.path(), 0, [&] {
    Finding finding{
        {party(text("an access that needs an alignment of ", alignment, " bytes by ", who(now)), now)},
        {region != nullptr ? place_in(*region, address) : Party{"at address " + hex(address)}},
        text("make the offset or the pitch a multiple of ", alignment, ", or use a narrower type")};
    note_launch(finding, now);
    return finding;
  });
}

void report_absent_block(const Region& mirror, const Access& access, Record now) {
  report_error(Kind::shared_race, now.path(), 0, [&] {
    Finding finding =
        finding_of(&mirror, access, now,
                   "sync the cluster before the first use of another block's shared memory, and "
                   "after the last");
    finding.notes.push_back(
        {text("of block ", mirror.mirrored_block, " of the cluster, which has not started or has ended")});
    note_launch(finding, now);
    return finding;
  });
}

void report_constant_write(const Region& region, const Access& access, Record now) {
  report_error(Kind::constant_write, now.path(), 0, [&] {
    Finding finding =
        finding_of(&region, access, now,
                   "only the host may write it, by cudaMemcpyToSymbol; or make the variable __device__");
    note_launch(finding, now);
    return finding;
  });
}

void report_division(Record now) {
  checker().reporter.report({Kind::division, Severity::warning, now.path()}, [&] {
    Finding finding{
        {party(text("an integer division by zero, or of the lowest number by -1, by ", who(now)), now)},
        {},
        "a GPU goes on with an unspecified result; test the divisor if the result is used"};
    note_launch(finding, now);
    return finding;
  });
}

void report_unwritten(const Region& region, const Access& access, Record now, Severity severity, Path use) {
  checker().reporter.report({Kind::uninitialized, severity, now.path()}, [&] {
    Finding finding =
        finding_of(&region, access, now,
                   region.memory == Memory::shared
                       ? "nothing in this block has written these bytes; write them before a barrier"
                       : "nothing has written these bytes; fill them, or copy to them, first");
    finding.is_harmless = region.memory == Memory::shared && is_read_of_librarys_padding(now.path());
    if (severity == Severity::warning)
      finding.hint =
          "the value goes to a local variable; that does no harm if it is padding, and is never used";
    if (use != 0)
      finding.notes.push_back(
          {severity == Severity::error ? "the value is used at" : "the value may be used at", use});
    note_origin(finding, region.unwritten_from);
    note_launch(finding, now);
    return finding;
  });
}

void report_copied_gap(const Access& access, Record now, const CopiedGap& gap) {
  report_error(Kind::uninitialized, now.path(), gap.copy, [&] {
    Finding finding{{access_by(now, access.bytes),
                     {"is of bytes that nothing had written when they were copied at", gap.copy}},
                    {gap.origin},
                    "check that the grid covers all of the output, or fill the output first"};
    note_origin(finding, gap.unwritten_from);
    return finding;
  });
}

void report_double_free(const Region& region, Record now) {
  report_error(Kind::use_after_free, now.path(), region.freed_at, [&] {
    return Finding{
        {party("a second free by " + who(now), now), {"of memory that was freed at", region.freed_at}},
        {place_in(region, region.begin)},
        "give the memory one owner, which frees it once"};
  });
}

void report_early_free(const Region& region, Address address, Record use) {
  report_error(Kind::use_after_free, use.path(), region.freed_at, [&] {
    Finding finding{
        {access_by(use), {"is not ordered before the free at", region.freed_at}},
        {place_in(region, address)},
        "free on the stream of the last use, or make the freeing stream wait for an event after it"};
    note_launch(finding, use);
    return finding;
  });
}

void report_use_before_allocation(const Region& region, const Access& access, Record now) {
  report_error(Kind::stream_race, now.path(), region.allocated_at, [&] {
    Finding finding =
        finding_of(&region, access, now,
                   "the memory exists only from its place in its stream on; wait for an event after that");
    finding.parties.push_back(
        {"is not ordered after " + who({region.born, 0, 0, 0, Use::write}), region.allocated_at});
    note_launch(finding, now);
    return finding;
  });
}

void report_host_in_device_memory(const Region& region, const Access& access, Record now) {
  // The host has a copy of its own of a constant.
  if (region.is_variable && host_area_at(access.address).type == HostArea::Type::constants) return;
  report_error(Kind::host_access, now.path(), 0, [&] {
    return finding_of(&region, access, now,
                      "the host cannot reach device memory; copy it, or use managed memory");
  });
}

void report_host_free(const Region* region, Address address) {
  const Path path = host_path();
  report_error(Kind::host_access, path, 0, [&] {
    return Finding{{{"a free or delete by the host", path}},
                   {region != nullptr ? place_in(*region, address) : Party{"at address " + hex(address)}},
                   "this is not of the host's heap; free it with cudaFree, or cudaFreeHost if it is pinned"};
  });
}

void report_kernel_in_host_memory(const Access& access, Record now) {
  report_error(Kind::host_access, now.path(), 0, [&] {
    Finding finding = finding_of(
        nullptr, access, now,
        "a kernel cannot reach ordinary host memory; copy it to the device, or use managed memory");
    const auto symbol = symbol_at(access.address);
    finding.notes.push_back(
        {symbol ? text("at offset ", access.address - symbol->begin, " of host variable ",
                       demangle(symbol->name))
                : text("at address ", hex(access.address), ", in a heap or a stack of the host")});
    note_launch(finding, now);
    return finding;
  });
}

void report_hosts_address_in_kernel(const Region& variable, const Access& access, Record now) {
  report_error(Kind::host_access, now.path(), 0, [&] {
    Finding finding =
        finding_of(&variable, access, now,
                   "that address is not the device's; name the variable in the kernel, or pass what "
                   "cudaGetSymbolAddress gives");
    finding.notes.push_back({"which the launch passes by an address that the host took of it"});
    note_launch(finding, now);
    return finding;
  });
}

void report_leaks() {
  struct Total {
    std::size_t count = 0, bytes = 0;
  };
  std::map<Path, Total> totals;
  for (const auto& [address, region] : checker().regions.by_address()) {
    if (region->state != Region::State::live || region->is_variable) continue;
    ++totals[region->allocated_at].count;
    totals[region->allocated_at].bytes += region->bytes;
  }
  for (const auto& entry : totals) {
    const Total total = entry.second;
    checker().reporter.report({Kind::leak, Severity::warning, entry.first}, [&] {
      return Finding{
          {{text(total.bytes, " bytes in ", total.count, total.count == 1 ? " allocation" : " allocations",
                 " were never freed; allocated at"),
            entry.first}},
          {},
          "free them before the program ends"};
    });
  }
}

}  // namespace isogrid::check
