#include "pipeline/call.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "pipeline/steps/only_for.hpp"

namespace isogrid::detail {

namespace {

template <class Range>
std::string names_in(const Range& named) {
  std::vector<std::string_view> names;
  names.reserve(named.size());
  for (const auto& each : named) names.push_back(each.name);
  return names.empty() ? "none" : listed(names);
}

Array converted(const Array& array, DType to) {
  std::vector<std::byte> numbers;
  for (Index i = 0; i < array.count(); ++i) {
    const Scalar number = Scalar::at(array, i).cast(to);
    numbers.insert(numbers.end(), number.bytes, number.bytes + bytes_of(to));
  }
  Array made = Array::copied(to, array.shape(), numbers.data());
  made.is_weak = array.is_weak;
  return made;
}

/// Bare integers get the narrowest of uint8, int32 and int64 that holds them all, and bare floats float64.
Argument settled(const Argument& argument) {
  const Array* const array = argument.array();
  if (array == nullptr || array->is_view || (!array->is_weak && array->type != DType::uint64))
    return argument;
  DType type = is_floating(array->type) ? DType::float64 : DType::uint8;
  for (Index i = 0; i < array->count() && is_integral(type); ++i) {
    const auto number = Scalar::at(*array, i).as<Index>();
    if (!std::in_range<std::uint8_t>(number))
      type = max(type, std::in_range<int>(number) ? DType::int32 : DType::int64);
  }
  return converted(*array, array->is_weak ? type : DType::int64);
}

/// The number of axes with which an argument has an entry for each item, or -1 if it never does.
int rank_with_items(Kind kind) {
  switch (kind) {
    case Kind::number: return 1;
    case Kind::constant:
    case Kind::choice: return 2;
    case Kind::matrix: return 3;
    default: return -1;
  }
}

/// Ones stand in for an item that is not there, so that a step of no items still has its types.
Array item_of(const Array& array, Index item) {
  const std::span extents = array.shape().subspan(1);
  Array own = array;
  if (item < array.extents[0]) {
    own = Array::copied(array.type, extents, array.data + item * array.strides[0]);
  } else {
    const std::vector<std::uint8_t> ones(array.strides[0], 1);
    own = converted(Array::copied(DType::uint8, extents, ones.data()), array.type);
  }
  own.is_weak = array.is_weak;
  return own;
}

std::string given_text(const Argument& argument) {
  if (argument.empty()) return "missing";
  if (const Array* const array = argument.array())
    return array->rank == 0
               ? "a number"
               : text(array->is_view ? "a view of " : "an array of ", shape_text(array->shape()));
  return argument.image() != nullptr ? "an image" : text('\'', argument.text(), '\'');
}

}  // namespace

const std::vector<StepKind>& step_kinds() {
  // Never destroyed, because a static Pipeline may go after it would have.
  static const auto* const all = [] {
    auto* const kinds = new std::vector<StepKind>;
    for (const auto& group : {resizing_steps(), geometry_steps(), warping_steps(), point_steps(),
                              color_steps(), joining_steps(), stencil_steps()})
      kinds->insert(kinds->end(), group.begin(), group.end());
    return kinds;
  }();
  return *all;
}

Call::Call(const StepKind& kind, const Arguments& arguments) : kind_{&kind}, values_(kind.parameters.size()) {
  for (const auto& [parameter, value] : arguments) {
    const auto found = std::ranges::find(kind.parameters, parameter, &Parameter::name);
    if (found == kind.parameters.end())
      throw TypeError{
          text(name(), ": it has no parameter '", parameter, "'; it has ", names_in(kind.parameters))};
    values_[found - kind.parameters.begin()] = found->kind == Kind::wide_integer ? value : settled(value);
  }
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Parameter& parameter = kind.parameters[i];
    if (!values_[i].empty()) continue;
    if (!parameter.otherwise) throw TypeError{about(parameter.name) + "has to be given"};
    values_[i] = settled(*parameter.otherwise);
  }
}

std::shared_ptr<const Call> Call::make(std::string_view name, const Arguments& arguments,
                                       const std::vector<Arguments>* each_item) {
  const auto kind = std::ranges::find(step_kinds(), name, &StepKind::name);
  if (kind == step_kinds().end())
    throw ValueError{text("step: there is none named '", name, "'; there are ", names_in(step_kinds()))};
  Call call{*kind, arguments};
  if (each_item != nullptr) {
    std::vector<Call> items;
    for (const Arguments& own : *each_item) items.push_back(Call{*kind, own});
    call.items_ = std::make_shared<const std::vector<Call>>(std::move(items));
  } else {
    call.find_items();
  }
  call.resolver_ = kind->make(call);
  return std::make_shared<const Call>(std::move(call));
}

std::shared_ptr<const Call> Call::only_for(const ItemFlags& flags) const {
  Call call = *this;
  call.flags_ = flags_ ? flags.around(*flags_) : flags;
  return std::make_shared<const Call>(std::move(call));
}

Resolver Call::resolver() const { return flags_ ? skipping(resolver_, *flags_) : resolver_; }

void Call::find_items() {
  const Call whole = *this;
  std::optional<std::vector<Call>> items;
  for (std::size_t i = 0; i < values_.size(); ++i) {
    const Parameter& parameter = kind_->parameters[i];
    const Array* const array = whole.values_[i].array();
    if (array == nullptr || array->is_view || array->rank != rank_with_items(parameter.kind)) continue;
    if (!items) items.emplace(array->extents[0], whole);
    if (std::ssize(*items) != array->extents[0])
      throw ShapeError{text(about(parameter.name), "is for ", array->extents[0],
                            " items, but the parameter before it for ", items->size(),
                            "; give both for as many")};
    for (Index item = 0; item < array->extents[0]; ++item) (*items)[item].values_[i] = item_of(*array, item);
    values_[i] = item_of(*array, 0);
  }
  if (items) items_ = std::make_shared<const std::vector<Call>>(std::move(*items));
}

std::string Call::about(std::string_view parameter) const { return text(name(), ": ", parameter, ' '); }

const Argument& Call::operator[](std::string_view parameter) const {
  return values_.at(std::ranges::find(kind_->parameters, parameter, &Parameter::name) -
                    kind_->parameters.begin());
}

const Array& Call::array(std::string_view parameter) const {
  const Argument& argument = (*this)[parameter];
  if (argument.array() == nullptr)
    throw TypeError{text(about(parameter), "takes numbers, but is ", given_text(argument))};
  return *argument.array();
}

const Array& Call::numbers(std::string_view parameter, int least, int most) const {
  const Array& given = array(parameter);
  if (given.is_view) throw TypeError{about(parameter) + "takes numbers that it can copy, but is a view"};
  if (given.rank < least || given.rank > most) {
    constexpr const char* forms[] = {"a number", "a list of numbers", "a list of rows", "a list of matrices"};
    throw ShapeError{text(about(parameter), "takes ", forms[least],
                          most > least ? text(" or ", forms[most]) : "", ", but is ",
                          given_text((*this)[parameter]))};
  }
  return given;
}

std::vector<float> Call::floats(std::string_view parameter, int least, int most) const {
  const Array& given = numbers(parameter, least, most);
  std::vector<float> all(given.count());
  for (Index i = 0; i < given.count(); ++i) all[i] = Scalar::at(given, i).as<float>();
  return all;
}

std::vector<int> Call::integers(std::string_view parameter, int least, int most) const {
  const Array& given = numbers(parameter, least, most);
  std::vector<int> all(given.count());
  for (Index i = 0; i < given.count(); ++i) {
    const auto number = Scalar::at(given, i).as<double>();
    all[i] = Scalar::at(given, i).as<int>();
    if (all[i] != number)
      throw ValueError{text(about(parameter), "takes whole numbers of up to 31 bits, but has ", number)};
  }
  return all;
}

std::int64_t Call::wide_integer(std::string_view parameter) const {
  const Scalar number = Scalar::at(numbers(parameter, 0, 0), 0);
  if (is_floating(number.type)) throw TypeError{about(parameter) + "takes an integer"};
  return number.type == DType::uint64 ? load<std::int64_t>(number.bytes) : number.as<std::int64_t>();
}

Size Call::size() const {
  const Size size{.width = integer("width"), .height = integer("height")};
  if (size.width < 0 || size.height < 0)
    throw ShapeError{text(name(), ": a width of ", size.width, " and a height of ", size.height,
                          "; neither can be negative")};
  return size;
}

DType Call::dtype(std::string_view parameter) const {
  const DType type = dtype_named((*this)[parameter].text());
  if (type == DType::uint64) throw TypeError{about(parameter) + "cannot be uint64; give int64"};
  return type;
}

int Call::choice(std::string_view parameter, std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, (*this)[parameter].text());
  if (found == names.end())
    throw ValueError{
        text(about(parameter), "is ", given_text((*this)[parameter]), "; give one of ", listed(names))};
  return static_cast<int>(found - names.begin());
}

DType type_beside(const Array& numbers, DType pixel) {
  if (!numbers.is_weak) return numbers.type;
  return is_floating(numbers.type) && pixel != DType::float64 ? DType::float32 : widened(numbers.type);
}

std::vector<Scalar> for_channels(const Array& numbers, const PixelType& pixel) {
  if (numbers.count() != 1 && numbers.count() != pixel.channels)
    throw WrongPixel{text(numbers.count(), " channels, one for each of its numbers")};
  std::vector<Scalar> all(pixel.channels);
  for (int c = 0; c < pixel.channels; ++c) all[c] = Scalar::at(numbers, numbers.count() == 1 ? 0 : c);
  return all;
}

}  // namespace isogrid::detail
