#include <set>
#include <utility>

#include "core/text.hpp"
#include "rewriter/declarators.hpp"
#include "rewriter/passes.hpp"

namespace isogrid::cc {
namespace {

using detail::text;

bool at_namespace_scope(const Source& source, int at) {
  int before = source.enclosing(at) - 1;
  if (before < -1 || source.token(before).kind == Token::Kind::literal) return true;
  while (before >= 0 && !source.is(before, {"namespace", ";", "{", "}", "(", "["}))
    before = source.partner(before) - 1;
  return source[before] == "namespace";
}

class VariableRewriter {
 public:
  explicit VariableRewriter(Unit& unit) : unit_(unit), source_(unit.source) {}

  void rewrite(Span declaration) {
    tokens_ = declaration;
    const bool is_template = source_[tokens_.first] == "template";
    if (is_template) tokens_.first = skip_angles(source_, tokens_.first + 1);
    find_names();
    if (has({"__shared__"})) {
      is_dynamic_shared() ? bind_to_dynamic_shared() : mark_as_shared();
    } else if (!is_external_declaration()) {
      if (at_namespace_scope(source_, tokens_.first)) mark_as_common();
      const std::string_view unless_managed = has({"__constant__"}) ? "constant" : "device";
      const std::string_view space = has({"__managed__"}) ? "managed" : unless_managed;
      is_template ? enroll_symbol_arguments(space) : enroll(space);
    }
  }

 private:
  int find(Spellings words) const { return source_.find(tokens_, words); }
  bool has(Spellings words) const { return find(words) != tokens_.end; }
  bool is_external_declaration() const { return has({"extern"}) && !has({"=", "{"}); }

  /// Under -rdc, an `extern` of a known size is another file's variable.
  bool is_dynamic_shared() const {
    const bool lacks_size = source_[find({"["}) + 1] == "]";
    return has({"extern"}) && (lacks_size || !unit_.options.relocatable);
  }

  void find_names() {
    names_.clear();
    for (const Span part : split_list(source_, tokens_)) {
      const int linkage = source_.token(part.first + 1).kind == Token::Kind::literal ? 2 : 0;  // extern "C"
      const Span name =
          find_declarator(source_, {part.first + linkage, part.end}, part.first == tokens_.first).name;
      if (!name.empty()) names_.push_back(name);
    }
  }

  /// Standard attributes must come before all other specifiers.
  void add_specifiers(int place, std::string_view specifiers) {
    while (is_cuda_specifier(source_, place) || source_[place] == "static" ||
           skip_attribute(source_, place) != place)
      place = std::max(place + 1, skip_attribute(source_, place));
    source_.insert_before(place, text(specifiers, ' '));
  }

  void mark_as_common() { add_specifiers(find({"__device__", "__constant__", "__managed__"}), common_mark); }

  /// The device compiler knows shared variables by their sections, and gives them their memory.
  void mark_as_shared() {
    const bool has_linkage = unit_.options.relocatable && at_namespace_scope(source_, tokens_.first);
    add_specifiers(find({"__shared__"}), text(has_linkage || has({"static", "extern"}) ? "" : "static ",
                                              R"(__attribute__((unused, section("isogrid-shared"))))"));
  }

  /// The declaration becomes a typedef, and each name a reference to that type.
  void bind_to_dynamic_shared() {
    source_.replace(find({"extern"}), "typedef");
    for (int at = tokens_.first; at < tokens_.end; at = source_.after(at))
      source_.erase({at, skip_attribute(source_, at)});
    std::string references;
    for (const Span place : names_) {
      const std::string name = source_.spell(place), type = "isogrid_type_of_" + name;
      source_.replace(place.first, text("__attribute__((unused)) ", type));
      if (!bound_.emplace(source_.enclosing(tokens_.first), name).second) continue;
      references += text(R"(static __attribute__((unused, section("isogrid-dynamic"))) )", type, "& ", name,
                         " = *static_cast<", type, "*>(::isogrid::cc::unplaced());");
    }
    source_.generate_after(tokens_.end, tokens_.first, references);
  }

  std::string description(const std::string& type, Span place, std::string_view space) const {
    const std::string name = source_.spell(place);
    return text("struct ", type, " { static ::isogrid::cc::Variable isogrid_describe() { return {",
                "::isogrid::cc::place_of(", name, "), sizeof(", name, "), ::isogrid::cc::Space::", space,
                ", \"", name, "\"}; } }; static_assert(::isogrid::cc::enroll<::isogrid::cc::VariableOf<",
                type, ">>(), \"\");");
  }

  void enroll(std::string_view space) {
    if (unit_.options.side == Side::host) return;
    const bool global = at_namespace_scope(source_, tokens_.first);
    for (const Span place : names_) {
      // In an inline function the name must be the same in every file.
      const std::string type =
          global ? text("isogrid_variable_", place.first) : text("isogrid_variable_", source_[place.end - 1]);
      const std::string code = description(type, place, space);
      source_.generate_after(tokens_.end, place.first, global ? "namespace { " + code + " }" : code);
    }
  }

  /// A variable template's instances are registered where a call such as cudaMemcpyToSymbol names them.
  void enroll_symbol_arguments(std::string_view space) {
    for (int at = tokens_.end; at < source_.size() && !names_.empty(); ++at) {
      if (source_[at] != source_[names_[0].first] || source_[at + 1] != "<") continue;
      if (source_[source_.enclosing(at) - 1].find("Symbol") == std::string_view::npos) continue;
      Span use{at, skip_angles(source_, at + 1)};
      while (source_[use.first - 1] == "::") use.first -= source_.is_word(use.first - 2) ? 2 : 1;
      // Both sides get the lambda, so that the others keep their numbers.
      const std::string code =
          unit_.options.side != Side::host ? description("isogrid_variable", use, space) : "";
      source_.insert_before(use.first, text("([] { ", code, " }(), "));
      source_.insert_after(use.end - 1, ")");
    }
  }

  Unit& unit_;
  Source& source_;
  Span tokens_;
  std::vector<Span> names_;
  std::set<std::pair<int, std::string>> bound_;  ///< Scope and name: `extern` may be said twice.
};

}  // namespace

void rewrite_variables(Unit& unit) {
  VariableRewriter rewriter{unit};
  for (const Variables& variables : unit.declarations.variables) rewriter.rewrite(variables.tokens);
}

}  // namespace isogrid::cc
