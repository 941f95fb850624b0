#pragma once

#include <span>
#include <string>
#include <vector>

#include "isogrid/chain/binding.hpp"
#include "isogrid/pipeline/device_value.hpp"
#include "pipeline/scalar.hpp"

// Puts together the definitions whose types depend on a pixel that only the running program knows. Their
// members are given in the order of the headers, and each kernel's source asserts the size that results.
namespace isogrid::detail {

/// "Name<first, second>"
std::string instance(std::string_view name, std::initializer_list<std::string_view> arguments);

std::string spelling_of(const PixelType& pixel);

/// Spares a list of members from copying them.
struct Member {
  Member(const DeviceValue& given) : value{given} {}

  const DeviceValue& value;
};

/// A struct of that type, with its members laid out as C++ lays them out.
DeviceValue struct_of(std::string type, std::span<const DeviceValue> members);
DeviceValue struct_of(std::string type, std::initializer_list<Member> members);

/// The same for a template whose arguments are the types of its members.
DeviceValue instance_of(std::string_view name, std::initializer_list<Member> members);

/// Makes `before` the Fused of itself and a later step.
void fuse_into(DeviceValue& before, const DeviceValue& last);

DeviceValue device_value(const Scalar& number);

/// A View of `rank` axes, with no type of its own: it is only ever a member. Leading axes of length 1 are
/// added to make the rank.
DeviceValue view_of(const Region& region, int rank);

/// The entries of a BoundList. `borrowed` ones are read where they lie when the kernel runs.
struct ListEntries {
  const std::byte* first;
  Index count, entry_bytes;
  std::size_t alignment;
  bool borrowed = false;
};

/// What `ItemList::bind` gives on a grid.
DeviceValue bound_list(const ListEntries& entries, Binding& binding, std::string_view entry_name);

}  // namespace isogrid::detail
