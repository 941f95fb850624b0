#pragma once

// Calls of OpenBLAS, by Fortran's conventions. It is loaded at the first use, so other programs neither need
// it nor start its threads.

#include <array>
#include <initializer_list>
#include <string_view>
#include <tuple>

#include "libraries/blas/numbers.hpp"

namespace isogrid::cc::blas {

/// Null once it is loaded; else why it cannot be.
const char* load_openblas();

/// What Fortran takes by reference. A `Number` is passed in the routine's type, whose first part also serves
/// as a real one.
class Argument {
 public:
  Argument(Index size) : size_(static_cast<int>(size)), kind_(Kind::size) {}
  Argument(int size) : Argument(Index{size}) {}
  Argument(char letter) : letter_(letter), kind_(Kind::letter) {}
  Argument(Number number) : number_(number), kind_(Kind::number) {}
  Argument(Pointer pointer) : address_(pointer.data), kind_(Kind::address) {}

  /// Valid as long as this is.
  const void* reference(cudaDataType type) const;

 private:
  enum class Kind : std::uint8_t { size, letter, number, address };

  int size_ = 0;
  char letter_ = 0;
  Number number_;
  mutable Number converted_;
  const void* address_ = nullptr;
  Kind kind_;
};

struct Invocation {
  /// A '?' in the name stands for the type's letter.
  Invocation(cudaDataType type, std::string_view name, std::initializer_list<Argument> arguments);

  void* routine;
  /// The arguments, and then a 1 for the length of each letter. A routine ignores those that it does not
  /// take.
  std::array<const void*, 18> words;
};

template <class Result = void>
Result openblas(cudaDataType type, std::string_view name, std::initializer_list<Argument> arguments) {
  const Invocation invocation{type, name, arguments};
  return std::apply(
      [&](auto... words) {
        return reinterpret_cast<Result (*)(decltype(words)...)>(invocation.routine)(words...);
      },
      invocation.words);
}

/// For a function that returns a number of the type `result`.
Number openblas_value(cudaDataType result, cudaDataType type, std::string_view name,
                      std::initializer_list<Argument> arguments);

}  // namespace isogrid::cc::blas
