// isogrid_cc/language/kernel.hpp shows what a kernel becomes.

#include "core/text.hpp"
#include "rewriter/declarators.hpp"
#include "rewriter/passes.hpp"

namespace isogrid::cc {
namespace {

using detail::text;

void append_item(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

/// Gives the declarator a name if it has none.
std::string name_of(Source& source, const Declarator& declarator, const std::string& spare_name) {
  if (!declarator.name.empty()) return source.spell(declarator.name);
  source.insert_before(declarator.name.first, text(' ', spare_name, ' '));
  return spare_name;
}

/// How the kernel names itself, in its own body. Template parameters after a pack are deduced or have
/// defaults.
std::string own_name(Source& source, const Function& kernel) {
  std::string name = source.spell({kernel.name, kernel.head.end});
  const int open = source.find(kernel.head, {"template"}) + 1;
  if (open > kernel.head.end || source[kernel.name + 1] == "<") return name;
  std::string arguments;
  int number = 0;
  for (const Span part :
       split_list(source, {open + 1, std::min(skip_angles(source, open) - 1, kernel.head.end)})) {
    const Declarator parameter = find_template_parameter(source, part);
    append_item(arguments, name_of(source, parameter, text("isogrid_parameter_", number++)));
    if (parameter.pack) return text(name, '<', arguments, "...>");
  }
  return text(name, '<', arguments, '>');
}

struct ParameterLists {
  std::string types;
  std::string arguments;
  std::string of_caller;
  std::string of_body;
  std::string to_body;
};

/// The outer function's are renamed: the user's names might hide the kernel, or be hidden by ours.
ParameterLists read_parameters(Source& source, const Function& kernel) {
  ParameterLists lists;
  if (source.spell(kernel.parameters) == "void") return lists;
  int number = 0;
  for (const Span part : split_list(source, kernel.parameters)) {
    const Declarator parameter = find_declarator(source, part, true);
    const std::string outer = text("isogrid_argument_", number++);
    const std::string inner = name_of(source, parameter, outer);
    if (!parameter.name.empty()) source.replace(parameter.name.first, outer);
    for (int at = part.end; at < kernel.parameters.end; ++at)
      if (source[at] == inner && source.is(source.enclosing(at) - 1, {"decltype", "sizeof"}))
        source.replace(at, outer);
    const std::string_view dots = parameter.pack ? "..." : "";
    append_item(lists.types, text("decltype(", outer, ')', dots));
    append_item(lists.arguments, text(outer, dots));
    append_item(lists.of_caller, text("::isogrid::cc::Passed<decltype(", outer, ")>", dots, ' ', inner));
    append_item(lists.of_body, text("::isogrid::cc::Taken<decltype(", outer, ")>", dots, ' ', inner));
    append_item(lists.to_body, text(inner, dots));
  }
  return lists;
}

/// The kernel's own name, for `__func__` and debuggers, unless that would hide an overload which it calls.
std::string name_of_body(const Source& source, const Function& kernel) {
  const std::string_view name = source[kernel.name];
  for (int at = kernel.body.first; at < kernel.body.end; ++at)
    if (source[at] == name && source.is(at + 1, {"(", "<"})) return text(name, "_kernel");
  return std::string{name};
}

/// The parentheses after a word such as `__launch_bounds__`, which a definition may leave to an earlier
/// declaration.
std::string bounds_after(std::string_view word, const Unit& unit, const Function& kernel) {
  const Source& source = unit.source;
  const auto bounds_of = [&](const Function& function) {
    const int at = source.find(function.head, {word});
    return at == function.head.end ? "" : source.spell({at + 1, source.after(at + 1)});
  };
  std::string bounds = bounds_of(kernel);
  for (const Function& other : unit.declarations.functions) {
    if (bounds.empty() && other.kernel && other.body.empty() && other.name < kernel.name &&
        source[other.name] == source[kernel.name] &&
        source.spell(other.parameters) == source.spell(kernel.parameters))
      bounds = bounds_of(other);
  }
  return bounds;
}

std::string max_threads(const Unit& unit, const Function& kernel) {
  const std::string bounds = bounds_after("__launch_bounds__", unit, kernel);
  return bounds.empty() ? "0" : "::isogrid::cc::first_bound" + bounds;
}

std::string cluster_shape(const Unit& unit, const Function& kernel) {
  const std::string sides = bounds_after("__cluster_dims__", unit, kernel);
  return "::dim3" + (sides.size() > 2 ? sides : "(0, 0, 0)");
}

/// The `Description` and the `Bounds` of `KernelOf`. They are apart, as the first's names could hide the
/// user's.
std::string describe(const Unit& unit, const Function& kernel, const std::string& parameters,
                     const std::string& call) {
  const Token& name = unit.source.token(kernel.name);
  return text(
      "struct isogrid_kernel { using Signature = isogrid_signature; ",
      "static Signature stub() { return isogrid_self; } ", "static constexpr const char* name() { return \"",
      name.text, "\"; } ", "static constexpr const char* file() { return ", name.file, "; } ",
      "static constexpr int line() { return ", name.line, "; } ",
      "__attribute__((always_inline, artificial)) static void run(", parameters, ") { ", call, " } }; ",
      "struct isogrid_bounds { static int isogrid_max_threads() { return ", max_threads(unit, kernel),
      "; } static ::dim3 isogrid_cluster() { return ", cluster_shape(unit, kernel), "; } }; ");
}

void rewrite_kernel(Unit& unit, const Function& kernel) {
  Source& source = unit.source;
  const ParameterLists parameters = read_parameters(source, kernel);
  const std::string body = name_of_body(source, kernel);
  const std::string call = text("reinterpret_cast<decltype(&isogrid_kernel::run)>(&isogrid_device::", body,
                                ")(", parameters.to_body, ");");
  const bool has_device_side = unit.options.side != Side::host;

  source.replace(source.find(kernel.head, {"__global__"}), std::string{common_mark});
  source.insert_before(kernel.body.first, "{");
  source.generate_before(kernel.body.first, kernel.name,
                         text("using isogrid_signature = void (*)(", parameters.types, "); ",
                              "constexpr isogrid_signature isogrid_self = ", own_name(source, kernel), "; ",
                              "struct isogrid_device { static void "));
  // clang gives few warnings about a function whose name is in generated text.
  source.insert_before(kernel.body.first, body);
  source.generate_before(kernel.body.first, kernel.name, text('(', parameters.of_body, ')'));
  source.generate_after(
      kernel.body.end - 1, kernel.name,
      text("}; ", describe(unit, kernel, parameters.of_caller, call),
           "using isogrid_record = ::isogrid::cc::KernelOf<isogrid_kernel, isogrid_bounds, ",
           has_device_side ? R"(true>; static_assert(::isogrid::cc::enroll<isogrid_record>(), ""); )"
                           : "false>; ",
           "::isogrid::cc::launch<isogrid_record>(", parameters.arguments, "); }"));
}

/// Like nvcc, the host's side instantiates no kernel's body, which may use what only the device's side has.
void discard_template_body(Source& source, const Function& kernel) {
  if (source.find(kernel.head, {"template"}) == kernel.head.end) return;
  source.insert_after(kernel.body.first, " if constexpr (false) { ");
  source.insert_before(kernel.body.end - 1, " } ");
}

/// An instance that is named before the template's definition takes its attributes from a declaration.
void mark_template_declaration(Unit& unit, const Function& kernel) {
  Source& source = unit.source;
  const int first = source.find(kernel.head, {"template"});
  if (first < kernel.head.end && source[first + 1] == "<" && source[first + 2] != ">" &&
      source.find(kernel.head, {"friend"}) == kernel.head.end)
    source.replace(source.find(kernel.head, {"__global__"}), std::string{common_mark});
}

}  // namespace

void rewrite_kernels(Unit& unit) {
  for (const Function& function : unit.declarations.functions) {
    if (!function.kernel) continue;
    if (function.body.empty()) {
      mark_template_declaration(unit, function);
    } else {
      rewrite_kernel(unit, function);
      if (unit.options.side == Side::host) discard_template_body(unit.source, function);
    }
  }
}

}  // namespace isogrid::cc
