#include "check/host/layout.hpp"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <span>

namespace isogrid::check {
namespace {

struct Search {
  Address address;
  HostArea found{HostArea::Type::other};
};

int search_module(dl_phdr_info* module, std::size_t, void* state) {
  auto& [address, found] = *static_cast<Search*>(state);
  for (const auto& segment : std::span{module->dlpi_phdr, module->dlpi_phnum}) {
    const Address begin =
        segment.p_type == PT_TLS ? address_of(module->dlpi_tls_data) : module->dlpi_addr + segment.p_vaddr;
    if (begin == 0 || address - begin >= segment.p_memsz) continue;
    const bool writable = (segment.p_flags & PF_W) != 0;
    if (segment.p_type == PT_TLS)
      found = {HostArea::Type::thread_locals, begin, segment.p_memsz};
    else if (segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && !writable))
      found = {HostArea::Type::constants, begin, segment.p_memsz};
    else if (segment.p_type == PT_LOAD && found.type == HostArea::Type::other)
      found = {HostArea::Type::statics, begin, segment.p_memsz};
  }
  return static_cast<int>(found.type != HostArea::Type::other);
}

}  // namespace

bool is_mapped(Address address) {
  const auto page = static_cast<Address>(sysconf(_SC_PAGESIZE));
  return msync(memory_at(address - address % page), page, MS_ASYNC) == 0;
}

HostArea host_area_at(Address address) {
  Search search{address};
  if (dl_iterate_phdr(search_module, &search) == 0 && !is_mapped(address)) return {HostArea::Type::nothing};
  return search.found;
}

}  // namespace isogrid::check
