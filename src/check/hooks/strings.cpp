// Before C++20, libstdc++ allocates the text of a std::string in its own code, unseen. But the calls that
// give the text's address are out of line too, so the checker stands in for them, as in system_calls.cpp.

#include <cstddef>
#include <utility>

#include "check/host/heap.hpp"

namespace isogrid::check {

/// The layout is a part of the ABI.
struct LibraryString {  // NOLINT(misc-use-internal-linkage): the hooks would become internal too
  char* text;
  std::size_t size;
  std::size_t capacity;  ///< A short text starts here instead.

  bool is_on_heap() const { return text != reinterpret_cast<const char*>(&capacity); }
};

namespace {

/// Spares a loop over one string the heap's lock.
thread_local std::pair<char*, std::size_t> last_noted{};

char* noted_text(const LibraryString& string) {
  if (!string.is_on_heap()) return string.text;
  if (const std::pair block{string.text, string.capacity}; std::exchange(last_noted, block) != block)
    note_heap_block(address_of(string.text), string.capacity + 1);
  return string.text;
}

}  // namespace

#define ISOGRID_MEMBER(qualifier, name) \
  __asm__("_ZN" qualifier "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE" name)

extern "C" {

void isogrid_check_delete(void* memory);

char* string_data(const LibraryString& string) ISOGRID_MEMBER("", "4dataEv");
char* const_string_data(const LibraryString& string) ISOGRID_MEMBER("K", "4dataEv");
char* string_c_str(const LibraryString& string) ISOGRID_MEMBER("K", "5c_strEv");
char* string_element(const LibraryString& string, std::size_t index) ISOGRID_MEMBER("", "ixEm");
char* const_string_element(const LibraryString& string, std::size_t index) ISOGRID_MEMBER("K", "ixEm");
void destroy_string(const LibraryString& string) ISOGRID_MEMBER("", "D1Ev");

char* string_data(const LibraryString& string) { return noted_text(string); }
char* const_string_data(const LibraryString& string) { return noted_text(string); }
char* string_c_str(const LibraryString& string) { return noted_text(string); }
char* string_element(const LibraryString& string, std::size_t index) { return noted_text(string) + index; }
char* const_string_element(const LibraryString& string, std::size_t index) {
  return noted_text(string) + index;
}

void destroy_string(const LibraryString& string) {
  if (!string.is_on_heap()) return;
  last_noted = {};
  isogrid_check_delete(string.text);
}

}  // extern "C"

}  // namespace isogrid::check
