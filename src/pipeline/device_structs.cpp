#include "pipeline/device_structs.hpp"

#include <algorithm>

#include "isogrid/chain/item_list_definition.hpp"

namespace isogrid::detail {

std::string_view type_in_signature(std::string_view signature) {
  constexpr std::string_view before = "T = ";
  signature.remove_prefix(signature.find(before) + before.size());
  return signature.substr(0, std::min(signature.find(';'), signature.rfind(']')));
}

DeviceValue device_value(std::string_view type, const void* object, std::size_t bytes,
                         std::size_t alignment) {
  const auto* const first = static_cast<const std::byte*>(object);
  return {std::string{type}, {first, first + bytes}, alignment};
}

DeviceValue device_value(const Scalar& number) {
  return with_dtype(number.type, [&]<class T>(T) { return device_value(load<T>(number.bytes)); });
}

std::string instance(std::string_view name, std::initializer_list<std::string_view> arguments) {
  std::size_t length = name.size();
  for (const std::string_view argument : arguments) length += argument.size() + 2;
  std::string type;
  type.reserve(length);
  type += name;
  for (const std::string_view& argument : arguments)
    type.append(&argument == arguments.begin() ? "<" : ", ").append(argument);
  type += '>';
  return type;
}

std::string spelling_of(const PixelType& pixel) {
  std::string type{with_dtype(dtype_of(pixel), []<class T>(T) { return spelling_of<T>(); })};
  if (pixel.channels > 1) type = instance("Vec", {type, std::to_string(pixel.channels)});
  return pixel.masked ? instance("Masked", {type}) : type;
}

namespace {

void add_member(DeviceValue& whole, const DeviceValue& member) {
  whole.bytes.resize(round_up(whole.bytes.size(), member.alignment));
  whole.bytes.insert(whole.bytes.end(), member.bytes.begin(), member.bytes.end());
  whole.alignment = std::max(whole.alignment, member.alignment);
  whole.declarations.insert(whole.declarations.end(), member.declarations.begin(), member.declarations.end());
}

void pad_end(DeviceValue& whole) {
  whole.bytes.resize(round_up(std::max<std::size_t>(whole.bytes.size(), 1), whole.alignment));
}

template <class Members>
DeviceValue laid_out(std::string type, const Members& members) {
  // There is room for some small steps to be fused into it.
  std::size_t room = 256;
  for (const Member member : members) room += member.value.bytes.size() + member.value.alignment;
  DeviceValue whole{std::move(type), {}};
  whole.bytes.reserve(room);
  for (const Member member : members) add_member(whole, member.value);
  pad_end(whole);
  return whole;
}

}  // namespace

DeviceValue struct_of(std::string type, std::span<const DeviceValue> members) {
  return laid_out(std::move(type), members);
}

DeviceValue struct_of(std::string type, std::initializer_list<Member> members) {
  return laid_out(std::move(type), members);
}

DeviceValue instance_of(std::string_view name, std::initializer_list<Member> members) {
  std::string type{name};
  for (const Member& member : members)
    type.append(&member == members.begin() ? "<" : ", ").append(member.value.type);
  type += '>';
  return laid_out(std::move(type), members);
}

void fuse_into(DeviceValue& before, const DeviceValue& last) {
  before.type.insert(0, "Fused<").append(", ").append(last.type) += '>';
  add_member(before, last);
  pad_end(before);
}

DeviceValue view_of(const Region& region, int rank) {
  const int added = rank - region.rank;
  Index numbers[2 * max_rank];
  for (int axis = 0; axis < rank; ++axis) {
    numbers[axis] = axis < added ? 1 : region.extents[axis - added];
    numbers[rank + axis] = axis < added ? region.span_bytes() : region.strides[axis - added];
  }
  return struct_of(
      "", {device_value(region.data), device_value("", numbers, 2 * sizeof(Index) * rank, alignof(Index)),
           device_value(region.space)});
}

DeviceValue bound_list(const ListEntries& entries, Binding& binding, std::string_view entry_name) {
  const Index capacity = divide_up(BoundList<std::byte>::capacity, entries.entry_bytes);
  const std::span bytes{entries.first, static_cast<std::size_t>(entries.count * entries.entry_bytes)};
  DeviceValue held{"", std::vector<std::byte>(capacity * entries.entry_bytes), entries.alignment};
  const void* elsewhere = nullptr;
  if (entries.borrowed)
    elsewhere = entries.first;
  else if (entries.count > capacity)
    elsewhere = binding.stage(bytes, entries.count, capacity, entry_name);
  else
    std::ranges::copy(bytes, held.bytes.begin());
  return struct_of("", {device_value(elsewhere), held});
}

}  // namespace isogrid::detail
