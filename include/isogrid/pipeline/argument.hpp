#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "isogrid/pipeline/array.hpp"

namespace isogrid {

class PipelineChain;

/// The value of one parameter of `step`, as a configuration file gives it: a number, a text, a list of
/// numbers or a list of such lists.
class Argument {
 public:
  /// None: the parameter keeps its default.
  Argument() = default;

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Argument(Number number) : Argument{weak<Number>({}, &number)} {}

  Argument(const char* text) : text_{text} {}
  Argument(std::string text) : text_{std::move(text)} {}

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Argument(const std::vector<Number>& numbers)
      : Argument{weak<Number>({std::ssize(numbers)}, numbers.data())} {}

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Argument(std::initializer_list<Number> numbers) : Argument{std::vector<Number>(numbers)} {}

  /// Throws ShapeError if the rows differ in length.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Argument(const std::vector<std::vector<Number>>& rows) {
    std::vector<Number> all;
    for (const std::vector<Number>& row : rows) {
      if (row.size() != rows[0].size()) throw ShapeError{"Argument: the rows of a list differ in length"};
      all.insert(all.end(), row.begin(), row.end());
    }
    *this = weak<Number>({std::ssize(rows), rows.empty() ? 0 : std::ssize(rows[0])}, all.data());
  }

  Argument(detail::Array array) : array_{std::make_shared<detail::Array>(std::move(array))} {}
  Argument(PipelineChain image);

  // For the library's steps. At most one of these is not empty.
  const detail::Array* array() const { return array_.get(); }
  const std::string& text() const { return text_; }
  const PipelineChain* image() const { return image_.get(); }

  bool empty() const { return !array_ && text_.empty() && !image_; }

 private:
  template <class Number>
  static detail::Array weak(std::initializer_list<Index> extents, const Number* numbers) {
    auto array = detail::Array::copied(detail::dtype_of(detail::pixel_type_of<Number>), extents, numbers);
    array.is_weak = true;
    return array;
  }

  std::shared_ptr<const detail::Array> array_;
  std::string text_;
  std::shared_ptr<const PipelineChain> image_;
};

/// By the names of their parameters.
using Arguments = std::vector<std::pair<std::string, Argument>>;

}  // namespace isogrid
