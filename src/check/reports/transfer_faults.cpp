#include "check/reports/transfer_faults.hpp"

#include "check/checker.hpp"
#include "check/host/threads.hpp"
#include "check/reports/describe.hpp"
#include "core/text.hpp"

namespace isogrid::check {
namespace {

using detail::text;

void report(Kind kind, Severity severity, const Access& access,
            detail::FunctionRef<Finding()> notes_and_hint) {
  const Path path = path_of_call();
  checker().reporter.report({kind, severity, path}, [&] {
    Finding finding = notes_and_hint();
    finding.parties = {{text(writes(access.use) ? "a write of " : "a read of ", counted(access.bytes, "byte"),
                             " by a copy or fill"),
                        path}};
    return finding;
  });
}

const char* side_of(const Access& access) { return writes(access.use) ? "destination" : "source"; }

}  // namespace

void report_stray_transfer(const Region* region, const Access& access) {
  report(kind_of_stray(region, access), Severity::error, access,
         [&] { return describe_stray(region, access); });
}

void report_copy_past_host_memory(const Access& access, Address begin, std::size_t bytes,
                                  std::string_view name) {
  report(Kind::out_of_bounds, Severity::error, access, [&] {
    const std::string memory = name.empty() ? text(counted(bytes, "byte"), " of the host's heap")
                                            : text("host variable ", name, " (", counted(bytes, "byte"), ")");
    return Finding{{},
                   {{text("at offset ", access.address - begin, " of ", memory)}},
                   "check the copy's count of bytes against the size of the host's buffer"};
  });
}

void report_copy_in_freed_host_memory(const Access& access, Address begin, std::size_t bytes) {
  report(Kind::use_after_free, Severity::error, access, [&] {
    return Finding{
        {},
        {{text("at offset ", access.address - begin, " of ", counted(bytes, "byte"),
               " of the host's heap, which were freed")}},
        "keep the host's buffer until the copy; a container frees its elements when it grows, too"};
  });
}

void report_host_memory_on_device_side(const Access& access) {
  report(Kind::host_access, Severity::error, access, [&] {
    return Finding{{},
                   {{text("its ", side_of(access), " must be on the device, but address ",
                          hex(access.address), " is ordinary host memory")}},
                   "the call fails; check its direction, and that the destination comes first"};
  });
}

void report_device_memory_on_host_side(const Region& region, const Access& access) {
  report(Kind::host_access, Severity::warning, access, [&] {
    Party place = place_in(region, access.address);
    place.what = text("its direction puts the ", side_of(access), " on the host, but that is ", place.what);
    return Finding{
        {}, {place}, "check the direction, and that the destination comes first; or give cudaMemcpyDefault"};
  });
}

void report_device_memory_used_by_library(const Region& region, const Access& access) {
  report(Kind::host_access, Severity::error, access, [&] {
    Party place = place_in(region, access.address);
    place.what = text("a library uses it on the host, but it is ", place.what);
    return Finding{
        {},
        {place},
        "give host memory, or set cuBLAS's pointer mode to the device, or use a generator of the device"};
  });
}

void report_transfer_by_hosts_address(const Region& variable, const Access& access) {
  report(Kind::host_access, Severity::error, access, [&] {
    return Finding{
        {},
        {place_in(variable, access.address), {"by an address that the host took of it"}},
        "that address is not the device's; use cudaMemcpyToSymbol and its kin, or cudaGetSymbolAddress"};
  });
}

}  // namespace isogrid::check
