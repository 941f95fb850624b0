#include "pipeline/formula/formula.hpp"

#include <algorithm>

namespace isogrid::detail {

namespace {

int planes_in(const PixelType& pixel) { return pixel.channels + (pixel.masked ? 1 : 0); }

bool compares(Primitive primitive) {
  return primitive >= Primitive::less && primitive <= Primitive::not_equal;
}

}  // namespace

Formula::Formula(std::vector<PixelType> pixels) : inputs{std::move(pixels)} {
  for (const PixelType& pixel : inputs)
    for (int plane = 0; plane < planes_in(pixel); ++plane)
      terms.push_back({.primitive = Primitive::input,
                       .type = plane < pixel.channels ? dtype_of(pixel) : DType::boolean,
                       .place = static_cast<int>(terms.size())});
}

TermId Formula::input(int plane, int pixel) const {
  for (int earlier = 0; earlier < pixel; ++earlier) plane += planes_in(inputs[earlier]);
  return plane;
}

TermId Formula::constant(const Scalar& number) {
  terms.push_back(
      {.primitive = Primitive::constant, .type = number.type, .place = static_cast<int>(constants.size())});
  constants.push_back(number);
  return static_cast<TermId>(terms.size()) - 1;
}

/// A term of constants alone is worked out here, and becomes one.
TermId Formula::add(const Term& term, Loop loop) {
  if (loop == nullptr ||
      !std::ranges::all_of(term.operands, [&](TermId of) { return of < 0 || is_constant(of); })) {
    terms.push_back(term);
    return static_cast<TermId>(terms.size()) - 1;
  }
  std::byte* operands[3]{};
  for (int i = 0; i < 3 && term.operands[i] >= 0; ++i)
    operands[i] = constants[terms[term.operands[i]].place].bytes;
  Scalar result{.type = term.type};
  std::byte* const output = result.bytes;
  loop(InstructionSet::baseline, {nullptr, 0, 0, 0, 1, operands, &output});
  return constant(result);
}

TermId Formula::cast(TermId value, DType to) {
  if (type_of(value) == to) return value;
  if (const DType wide = widened(type_of(value)); loop_of_cast(type_of(value), to) == nullptr)
    value = add({Primitive::cast, wide, {value, -1, -1}}, loop_of_cast(type_of(value), wide));
  return add({Primitive::cast, to, {value, -1, -1}}, loop_of_cast(type_of(value), to));
}

TermId Formula::position(std::string_view name) {
  const auto* const found = std::ranges::find(position_names, name);
  if (found == std::end(position_names)) return -1;
  return add({.primitive = Primitive::position,
              .type = DType::int32,
              .place = static_cast<int>(found - position_names)},
             nullptr);
}

bool Formula::uses_position() const {
  return std::ranges::count(terms, Primitive::position, &Term::primitive) > 0;
}

TermId Formula::entry(TermId index, DType type, int channel) {
  return add({Primitive::entry, type, {index, -1, -1}, channel}, nullptr);
}

TermId Formula::apply(Primitive primitive, TermId a, TermId b, TermId c) {
  const DType given = type_of(primitive == Primitive::select ? b : a);
  const DType type = loop_of(primitive, given) != nullptr ? given : widened(given);
  std::array operands{a, b, c};
  if (type != given)
    for (TermId& operand : operands) operand = operand < 0 ? operand : cast(operand, type);
  // The CPU has one loop for several sums and products in a row, if each has its constant second.
  if (primitive == Primitive::subtract && is_floating(type) && is_constant(operands[1])) {
    primitive = Primitive::add;
    operands[1] = add({Primitive::negative, type, {operands[1], -1, -1}}, loop_of(Primitive::negative, type));
  }
  if ((primitive == Primitive::add || primitive == Primitive::multiply) && is_constant(operands[0]))
    std::swap(operands[0], operands[1]);
  const TermId result =
      add({primitive, compares(primitive) ? DType::boolean : type, operands}, loop_of(primitive, type));
  return compares(primitive) ? result : cast(result, given);
}

void Formula::prune() {
  std::vector<bool> needed(terms.size());
  for (const TermId output : outputs) needed[output] = true;
  for (auto id = std::ssize(terms) - 1; id >= 0; --id)
    for (const TermId operand : terms[id].operands)
      if (needed[id] && operand >= 0) needed[operand] = true;

  const std::vector<Term> all = std::exchange(terms, {});
  const std::vector<Scalar> numbers = std::exchange(constants, {});
  std::vector<TermId> moved(all.size());
  for (std::size_t id = 0; id < all.size(); ++id) {
    Term term = all[id];
    if (!needed[id] && term.primitive != Primitive::input) continue;
    for (TermId& operand : term.operands) operand = operand < 0 ? operand : moved[operand];
    moved[id] = term.primitive == Primitive::constant ? constant(numbers[term.place]) : add(term, nullptr);
  }
  for (TermId& output : outputs) output = moved[output];
}

PixelType Formula::gives() const {
  PixelType pixel = pixel_of(type_of(outputs[0]), static_cast<int>(outputs.size()) - (masks ? 1 : 0));
  pixel.masked = masks;
  if (masks) pixel.bytes += pixel.channel_bytes;
  return pixel;
}

}  // namespace isogrid::detail
