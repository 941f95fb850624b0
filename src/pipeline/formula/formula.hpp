#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "isogrid/chain/cpu_stage.hpp"
#include "isogrid/pipeline/primitives_definition.hpp"
#include "pipeline/scalar.hpp"

// A point operation as data: the channels of its result, in terms of those of its input and of constants. Its
// terms depend on types alone, so new constants need no new kernel.
namespace isogrid::detail {

enum class Primitive {
#define ISOGRID_NAME(name, operands) name,
  ISOGRID_PRIMITIVES(ISOGRID_NAME)
#undef ISOGRID_NAME
      cast,
  input,
  constant,
  position,  ///< An int32. Its place is that among `position_names`.
  entry,     ///< Of the operation's table, at an index that is inside it.
  blend,     ///< Ends a bilinear resize on the CPU.
};

inline constexpr std::string_view position_names[] = {"item", "row", "col"};

struct PrimitiveName {
  std::string_view name;
  int operands;
};

/// Of those before `cast`.
inline constexpr PrimitiveName primitive_names[] = {
#define ISOGRID_NAME(name, operands) {#name, operands},
    ISOGRID_PRIMITIVES(ISOGRID_NAME)
#undef ISOGRID_NAME
};

/// The CPU's loop, whose planes are the operands. Null if the primitive does not take that type.
Loop loop_of(Primitive primitive, DType operands);
/// Null for the pairs that take two casts, the first of which only widens.
Loop loop_of_cast(DType from, DType to);

/// A place among the terms of a formula.
using TermId = int;

struct Term {
  Primitive primitive;
  DType type;
  std::array<TermId, 3> operands{-1, -1, -1};
  int place = 0;  ///< Of an input among the planes, of a constant among those, or of a channel in an entry.
};

class Formula {
 public:
  /// `pixels` are several after a join. Their planes are numbered in turn, with each mask after its channels.
  explicit Formula(std::vector<PixelType> pixels);

  /// The first pixel that it takes.
  const PixelType& takes() const { return inputs[0]; }
  DType type_of(TermId term) const { return terms[term].type; }

  TermId input(int plane, int pixel = 0) const;
  TermId constant(const Scalar& number);
  /// -1 for a name that is not among `position_names`.
  TermId position(std::string_view name);
  TermId cast(TermId value, DType to);
  TermId entry(TermId index, DType type, int channel);

  /// The operands are of one type, but for the condition of `select`. If the primitive does not take that
  /// type, it works on the widened one, and a result that is no bool is converted back.
  TermId apply(Primitive primitive, TermId a, TermId b = -1, TermId c = -1);

  /// Drops what no output needs.
  void prune();

  PixelType gives() const;
  bool uses_position() const;

  std::vector<PixelType> inputs;
  std::vector<Term> terms;  ///< Each after its operands.
  std::vector<Scalar> constants;
  std::vector<TermId> outputs;  ///< A plane each.
  bool masks = false;           ///< The last output is a mask.

 private:
  bool is_constant(TermId term) const { return terms[term].primitive == Primitive::constant; }
  TermId add(const Term& term, Loop loop);
};

/// A formula with all that it needs to run.
struct PointFunction {
  Formula formula;
  /// If set, `formula.constants` has as many sets in a row, one for each item.
  std::optional<Index> items{};
  std::size_t constants_of_item = formula.constants.size();
  std::optional<Array> table{};  ///< Dense, with an entry on each row.
};

/// The formula as an operation of device code.
struct OperationSource {
  std::string name, declaration;
};

OperationSource source_of(const Formula& formula, std::size_t constants);

/// One loop of the CPU for the functions in a row, which it borrows. See PointLoop for the flags.
PointLoop interpreted_loop(std::span<const PointFunction* const> functions, bool by_channel, bool blends);

/// Gives the formula the outputs of a `map`. Throws ValueError for a text that is no formula, TypeError for a
/// function that cannot take its operands, and returns false if the text has no form for so many channels.
bool parse_formula(std::string_view source, bool per_pixel, Formula& formula);

/// The numbers of channels for which the text has a form.
std::vector<int> channels_of_formula(std::string_view source);

}  // namespace isogrid::detail
