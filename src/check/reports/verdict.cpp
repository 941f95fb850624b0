#include "check/reports/verdict.hpp"

#include <link.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <span>
#include <string_view>
#include <utility>

#include "check/modules.hpp"

namespace isogrid::check {
namespace {

constexpr int exit_code_after_error = 66;

std::atomic<pid_t> failed_process = 0;
std::atomic<void (*)()> summary_printer = nullptr;

[[noreturn]] void end_process(int status) {
  for (;;) syscall(SYS_exit_group, status);
}

[[noreturn]] void exit_with_verdict(int status) {
  if (failed_process == getpid()) summary_printer.load()();
  exit_if_failed();
  end_process(status);
}

/// The value of an entry of a module's dynamic section, in which the loader has put true addresses; or 0.
Address dynamic_entry(const dl_phdr_info& module, Elf64_Sxword tag) {
  for (const auto& segment : std::span{module.dlpi_phdr, module.dlpi_phnum}) {
    if (segment.p_type != PT_DYNAMIC) continue;
    const auto* entry = reinterpret_cast<const Elf64_Dyn*>(memory_at(module.dlpi_addr + segment.p_vaddr));
    for (; entry->d_tag != DT_NULL; ++entry)
      if (entry->d_tag == tag) return entry->d_un.d_ptr;
  }
  return 0;
}

/// `_exit` runs no handler, and its caller may be any library, loaded long before the checker: Python, say.
/// So this rewrites each slot in which the loader has put that function's address, or will.
int redirect_exits_of(dl_phdr_info* module, std::size_t, void*) {
  const auto* const symbols =
      reinterpret_cast<const Elf64_Sym*>(memory_at(dynamic_entry(*module, DT_SYMTAB)));
  const auto* const names = reinterpret_cast<const char*>(memory_at(dynamic_entry(*module, DT_STRTAB)));
  const auto page = static_cast<Address>(sysconf(_SC_PAGESIZE));
  for (const auto& [table, bytes] : {std::pair{DT_RELA, DT_RELASZ}, std::pair{DT_JMPREL, DT_PLTRELSZ}}) {
    const auto* const first = reinterpret_cast<const Elf64_Rela*>(memory_at(dynamic_entry(*module, table)));
    for (const Elf64_Rela& relocation :
         std::span{first, dynamic_entry(*module, bytes) / sizeof(Elf64_Rela)}) {
      const std::string_view name = names + symbols[ELF64_R_SYM(relocation.r_info)].st_name;
      const Address slot = module->dlpi_addr + relocation.r_offset;
      if ((name == "_exit" || name == "_Exit") &&
          mprotect(memory_at(slot - slot % page), page, PROT_READ | PROT_WRITE) == 0)
        *reinterpret_cast<void (**)(int)>(memory_at(slot)) = exit_with_verdict;
    }
  }
  return 0;
}

}  // namespace

void fail_process(void (*print_summary)()) {
  summary_printer = print_summary;
  failed_process = getpid();
  static std::uint64_t modules_redirected = 0;
  if (const std::uint64_t modules = update_modules(); std::exchange(modules_redirected, modules) != modules)
    dl_iterate_phdr(redirect_exits_of, nullptr);
}

void exit_if_failed() {
  if (failed_process == getpid()) end_process(exit_code_after_error);
}

}  // namespace isogrid::check
