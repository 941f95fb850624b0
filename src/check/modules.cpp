#include "check/modules.hpp"

#include <backtrace.h>
#include <link.h>
#include <sys/stat.h>

#include <map>
#include <span>
#include <tuple>

namespace isogrid::check {
namespace {

/// A file's name, and the inode and time by which a rebuilt one differs.
using Identity = std::tuple<std::string, ino_t, time_t, long>;

struct Segment {
  Address begin;
  Module* module;
};

struct Modules {
  std::map<Identity, Module> all;
  std::map<Address, Segment> segments;  ///< Of those that are loaded, by their ends.
  std::uint64_t loads_and_unloads = 0;
};

Modules& modules() {
  static auto* const one = new Modules;
  return *one;
}

int add_loaded(dl_phdr_info* loaded, std::size_t, void*) {
  struct stat file{};
  stat(loaded->dlpi_name, &file);  // The program itself has no name here, and is never replaced.
  Module& module = modules().all[{loaded->dlpi_name, file.st_ino, file.st_mtim.tv_sec, file.st_mtim.tv_nsec}];
  module.file = loaded->dlpi_name;
  module.is_loaded = true;
  module.base = loaded->dlpi_addr;
  for (const auto& segment : std::span{loaded->dlpi_phdr, loaded->dlpi_phnum}) {
    const Address begin = module.base + segment.p_vaddr;
    if (segment.p_type == PT_LOAD) modules().segments[begin + segment.p_memsz] = {begin, &module};
  }
  return 0;
}

}  // namespace

std::uint64_t update_modules() {
  std::uint64_t changes = 0;
  const auto count_changes = [](dl_phdr_info* any, std::size_t, void* count) {
    *static_cast<std::uint64_t*>(count) = any->dlpi_adds + any->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(count_changes, &changes);
  if (changes == modules().loads_and_unloads) return changes;

  for (const auto& [end, segment] : modules().segments) segment.module->is_loaded = false;
  modules().segments.clear();
  dl_iterate_phdr(add_loaded, nullptr);
  return modules().loads_and_unloads = changes;
}

ModuleAddress in_module(Address address) {
  update_modules();
  const auto found = modules().segments.upper_bound(address);
  if (found == modules().segments.end() || address < found->second.begin) return {nullptr, address};
  return {found->second.module, address - found->second.module->base};
}

backtrace_state* debug_information_of(Module& module) {
  update_modules();
  if (module.debug_information != nullptr || !module.is_loaded) return module.debug_information;

  // libbacktrace reads all that is loaded at its first look-up, and nothing after that.
  const auto ignore_error = [](void*, const char*, int) {};
  backtrace_state* const state = backtrace_create_state(nullptr, 0, ignore_error, nullptr);
  if (state == nullptr) return nullptr;
  backtrace_syminfo(state, 0, [](void*, Address, const char*, Address, Address) {}, ignore_error, nullptr);
  for (const auto& [end, segment] : modules().segments) {
    if (segment.module->debug_information != nullptr) continue;
    segment.module->debug_information = state;
    segment.module->base_in_debug_information = segment.module->base;
  }
  return state;
}

}  // namespace isogrid::check
