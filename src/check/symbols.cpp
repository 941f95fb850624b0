#include "check/symbols.hpp"

#include <backtrace.h>
#include <cxxabi.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <memory>

#include "core/kernel_name.hpp"
#include "core/text.hpp"

namespace isogrid::check {
namespace {

constexpr std::size_t deepest_unwind = 48;

/// A frame without debug information is still of use, so errors need no handling.
void ignore_error(void*, const char*, int) {}

/// Its `begin` is an offset in the module.
std::optional<Symbol> symbol_in_module(ModuleAddress address) {
  backtrace_state* const state = address.module != nullptr ? debug_information_of(*address.module) : nullptr;
  if (state == nullptr) return {};
  std::optional<Symbol> found;
  const auto keep = [](void* result, Address, const char* name, Address begin, Address bytes) {
    if (name != nullptr) *static_cast<std::optional<Symbol>*>(result) = Symbol{name, begin, bytes};
  };
  const Address base = address.module->base_in_debug_information;
  backtrace_syminfo(state, base + address.offset, keep, ignore_error, &found);
  if (found) found->begin -= base;
  return found;
}

int add_frame(void* frames, Address, const char* file, int line, const char* function) {
  const std::string symbol = function != nullptr ? function : "";
  static_cast<std::vector<Frame>*>(frames)->push_back(
      {symbol, demangle(symbol), file != nullptr ? file : "", line});
  return 0;
}

/// Where isogrid's own sources lay when it was built.
bool in_own_sources(std::string_view file) {
  constexpr std::string_view self = __FILE__, root = self.substr(0, self.rfind("src/check/"));
  if (!file.starts_with(root)) return false;
  file.remove_prefix(root.size());
  return file.starts_with("src/") || file.starts_with("cuda_on_cpu/");
}

/// `T::T(T const&)` or `T::operator=(T&&)`, whose line is that of the type.
bool is_copy(std::string_view function) {
  const std::size_t open = function.rfind('('), scope = function.rfind("::", open);
  if (scope == std::string_view::npos || !function.ends_with("&)")) return false;
  const std::string_view type = function.substr(0, scope),
                         name = function.substr(scope + 2, open - scope - 2);
  return function.substr(open + 1).starts_with(type) &&
         (name == "operator=" || type.find(name) != std::string_view::npos);
}

/// isogrid-cc calls a kernel's body from a `run` of its own making, which has the kernel's line.
bool is_generated(const Frame& frame, const Frame& caller) {
  return caller.file.ends_with("isogrid_cc/language/kernel.hpp") &&
         (frame.function == "run" || frame.function.find("::isogrid_kernel::run(") != std::string::npos);
}

}  // namespace

bool Frame::is_users() const {
  constexpr std::array foreign{"/include/isogrid/",
                               "/isogrid/cuda/include/",
                               "/cuda_on_cpu/include/",
                               "/include/c++/",
                               "/include/thrust/",
                               "/include/gtest/",
                               "/googletest/src/",
                               "/sysdeps/",
                               "/nptl/",
                               "/csu/"};
  const auto holds_file = [&](const char* folder) { return file.find(folder) != std::string::npos; };
  return !file.empty() && !in_own_sources(file) && std::ranges::none_of(foreign, holds_file) &&
         !is_copy(function);
}

std::string Frame::place() const { return file.empty() ? "no source line" : detail::text(file, ":", line); }

const std::vector<Frame>& frames_at(ModuleAddress return_address) {
  static auto* const known = new std::map<ModuleAddress, std::vector<Frame>>;
  static const auto* const unknown = new std::vector<Frame>(1);
  const auto [module, offset] = return_address;
  backtrace_state* const state = module != nullptr ? debug_information_of(*module) : nullptr;
  if (state == nullptr) return *unknown;
  const auto [entry, is_new] = known->try_emplace(return_address);
  std::vector<Frame>& frames = entry->second;
  if (!is_new) return frames;

  backtrace_pcinfo(state, module->base_in_debug_information + offset - 1, add_frame, ignore_error, &frames);
  if (const auto made = std::ranges::adjacent_find(frames, is_generated); made != frames.end())
    frames.erase(made);
  if (frames.empty()) frames.emplace_back();
  // The debug information of a local function has only its bare name.
  if (const auto symbol = symbol_in_module({module, offset - 1})) {
    frames.back().symbol = symbol->name;
    frames.back().function = demangle(symbol->name);
  }
  return frames;
}

std::vector<Address> unwind() {
  std::vector<Address> addresses;
  const auto add = [](_Unwind_Context* frame, void* list) {
    auto& so_far = *static_cast<std::vector<Address>*>(list);
    if (const Address address = _Unwind_GetIP(frame)) so_far.push_back(address);
    return so_far.size() == deepest_unwind ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  _Unwind_Backtrace(add, &addresses);
  return addresses;
}

std::optional<Symbol> symbol_at(Address address) {
  const ModuleAddress place = in_module(address);
  std::optional<Symbol> symbol = symbol_in_module(place);
  if (symbol) symbol->begin += place.module->base;
  return symbol;
}

std::string demangle(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> name{
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free};
  if (!name) return symbol;
  const std::string plain = name.get();
  return detail::as_written(plain.substr(0, plain.find(" [clone ")));
}

}  // namespace isogrid::check
