#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "isogrid/core/rect.hpp"
#include "isogrid/steps/points/only_for.hpp"
#include "pipeline/resolved_step.hpp"

namespace isogrid::detail {

/// What a parameter takes.
enum class Kind {
  integer,
  wide_integer,  ///< Of 64 bits, with or without a sign.
  real,
  text,
  dtype,
  formula,
  border,    ///< The name of a Border, or a number, or one for each channel.
  fill,      ///< A number, or one for each channel.
  numbers,   ///< Any array, which the step checks.
  constant,  ///< A number, or one for each channel. With two axes, a row of either for each item.
  number,    ///< One number, or one for each item.
  matrix,    ///< With three axes, one for each item.
  boxes,     ///< int32, copied or in a view.
  floats,    ///< float32, copied or in a view.
  table,     ///< Any type, copied or in a view.
  choice,    ///< A constant, or an image.
};

struct Parameter {
  std::string_view name;
  Kind kind;
  std::optional<Argument> otherwise{};  ///< Its default. It has to be given if it has none.
  bool by_keyword = false;              ///< Python takes it and the later ones only by name.
};

class Call;

/// An entry of the one list of steps, from which C++, Python and the manual all take theirs.
struct StepKind {
  std::string_view name;
  std::vector<Parameter> parameters;
  std::string_view summary;
  /// Refuses bad arguments.
  Resolver (*make)(const Call&);
  bool in_python = true;
};

const std::vector<StepKind>& step_kinds();
std::vector<StepKind> resizing_steps();
std::vector<StepKind> geometry_steps();
std::vector<StepKind> warping_steps();
std::vector<StepKind> stencil_steps();
std::vector<StepKind> point_steps();
std::vector<StepKind> color_steps();
std::vector<StepKind> joining_steps();

/// A step with its arguments. The readers throw an error that names both the step and the parameter.
class Call {
 public:
  /// `each_item`, if given, has the same step for each item of a batch.
  static std::shared_ptr<const Call> make(std::string_view name, const Arguments& arguments,
                                          const std::vector<Arguments>* each_item = nullptr);

  /// The same step, which only those items take.
  std::shared_ptr<const Call> only_for(const ItemFlags& flags) const;

  std::string_view name() const { return kind_->name; }
  Resolver resolver() const;

  /// Null unless each item has arguments of its own.
  const std::shared_ptr<const std::vector<Call>>& items() const { return items_; }

  /// Those, or else only this call.
  std::span<const Call> variants() const { return items_ ? std::span{*items_} : std::span{this, 1}; }

  const Argument& operator[](std::string_view parameter) const;

  /// Copied or in a view.
  const Array& array(std::string_view parameter) const;
  /// Copied, and with `least` to `most` axes.
  const Array& numbers(std::string_view parameter, int least, int most) const;
  /// The same numbers, converted.
  std::vector<float> floats(std::string_view parameter, int least, int most) const;
  std::vector<int> integers(std::string_view parameter, int least, int most) const;

  int integer(std::string_view parameter) const { return integers(parameter, 0, 0)[0]; }
  /// One without a sign keeps its bits.
  std::int64_t wide_integer(std::string_view parameter) const;
  float real(std::string_view parameter) const { return floats(parameter, 0, 0)[0]; }
  bool flag(std::string_view parameter) const { return real(parameter) != 0; }
  Size size() const;
  DType dtype(std::string_view parameter) const;
  /// The place of its text among the names.
  int choice(std::string_view parameter, std::span<const std::string_view> names) const;

  /// "resize: width "
  std::string about(std::string_view parameter) const;

 private:
  Call(const StepKind& kind, const Arguments& arguments);

  /// Splits the arguments that have an axis for the items.
  void find_items();

  const StepKind* kind_;
  std::vector<Argument> values_;  ///< In the order of the parameters.
  std::shared_ptr<const std::vector<Call>> items_;
  std::optional<ItemFlags> flags_;  ///< None if all items take the step.
  Resolver resolver_;
};

/// The type that an array's numbers count as. Bare ones are int32, or floats as wide as the pixel's.
DType type_beside(const Array& numbers, DType pixel);

/// A number for each channel of the pixel. Throws WrongPixel unless there are as many, or a single one.
std::vector<Scalar> for_channels(const Array& numbers, const PixelType& pixel);

}  // namespace isogrid::detail
