// Writes a formula out as an operation of device code, whose members are its constants.

#include "core/text.hpp"
#include "jit/digest.hpp"
#include "pipeline/device_structs.hpp"
#include "pipeline/formula/formula.hpp"

namespace isogrid::detail {

namespace {

/// Where each plane lies in the operation's parameter.
std::vector<std::string> planes_of_parameter(const std::vector<PixelType>& inputs) {
  std::vector<std::string> planes;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const std::string pixel = inputs.size() == 1 ? "given" : text("get<", i, ">(given)");
    for (int c = 0; c < inputs[i].channels; ++c)
      planes.push_back(text("channel(", pixel, inputs[i].masked ? ".value, " : ", ", c, ")"));
    if (inputs[i].masked) planes.push_back(pixel + ".kept");
  }
  return planes;
}

std::string terms_text(std::span<const TermId> terms) {
  std::vector<std::string> names;
  for (const TermId term : terms)
    if (term >= 0) names.push_back(text('t', term));
  return listed(names);
}

}  // namespace

OperationSource source_of(const Formula& formula, std::size_t constants) {
  std::string body;
  for (std::size_t i = 0; i < constants; ++i)
    body += text("  ", spelling_of(pixel_of(formula.constants[i].type)), " k", i, ";\n");
  if (formula.uses_position())
    body += "  static constexpr StepTraits traits{.name = \"map\", .uses_position = true};\n";
  body += text("  template <class Given>\n  ISOGRID_HD ISOGRID_INLINE auto operator()(const Given& given",
               formula.uses_position() ? ", const Position& position" : "", ") const {\n");
  const std::vector<std::string> planes = planes_of_parameter(formula.inputs);
  for (std::size_t id = 0; id < formula.terms.size(); ++id) {
    const Term& term = formula.terms[id];
    const std::string type = spelling_of(pixel_of(term.type)), operands = terms_text(term.operands);
    body += text("    [[maybe_unused]] const ", type, " t", id, " = ");
    switch (term.primitive) {
      case Primitive::input: body += planes[term.place]; break;
      case Primitive::constant: body += text('k', term.place); break;
      case Primitive::position:
        body += text("saturate_cast<int>(position.", position_names[term.place], ')');
        break;
      case Primitive::cast: body += text("saturate_cast<", type, ">(", operands, ')'); break;
      default:
        body +=
            text("primitive::", primitive_names[static_cast<int>(term.primitive)].name, '(', operands, ')');
    }
    body += ";\n";
  }
  const PixelType result = formula.gives();
  const std::span outputs{formula.outputs};
  body += text("    using Result = ", spelling_of(result), ";\n    return Result{",
               result.masked ? text('{', terms_text(outputs.first(result.channels)), "}, t", outputs.back())
                             : terms_text(outputs),
               "};\n  }\n");
  // Steps of one form share a name, and a kernel may have several of them.
  const std::string name = "Formula_" + digest_of(body);
  return {name, text("#ifndef HAS_", name, "\n#define HAS_", name, "\nstruct ", name, " {\n", body,
                     "};\n#endif\n")};
}

}  // namespace isogrid::detail
