#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "isogrid/pipeline/array.hpp"

namespace isogrid::detail {

/// An object of device code, as the host knows it when the kernel is compiled at run time: the spelling of
/// its type goes into the source, and its bytes into the kernel's parameters.
struct DeviceValue {
  std::string type;
  std::vector<std::byte> bytes;
  std::size_t alignment = 1;
  /// The source of the types in it that no header has. The steps own the text.
  std::vector<std::string_view> declarations{};
};

/// Takes the type out of the signature of `spelling_of`.
std::string_view type_in_signature(std::string_view signature);

template <class T>
std::string_view spelling_of() {
  static const std::string_view spelling = type_in_signature(__PRETTY_FUNCTION__);
  return spelling;
}

DeviceValue device_value(std::string_view type, const void* object, std::size_t bytes, std::size_t alignment);

template <class T>
DeviceValue device_value(const T& object) {
  return device_value(spelling_of<T>(), static_cast<const void*>(&object), sizeof(T), alignof(T));
}

}  // namespace isogrid::detail
