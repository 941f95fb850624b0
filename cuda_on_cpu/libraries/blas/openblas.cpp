#include "libraries/blas/openblas.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "libraries/library_work.hpp"

namespace isogrid::cc::blas {
namespace {

struct Library {
  void* handle = dlopen("libopenblas.so.0", RTLD_NOW | RTLD_LOCAL);
  std::string failure = handle == nullptr ? dlerror() : "";
};

char letter_of(cudaDataType type) {
  if (is_complex(type)) return type == CUDA_C_32F ? 'c' : 'z';
  return type == CUDA_R_32F ? 's' : 'd';
}

void* routine_named(std::string name, cudaDataType type) {
  std::ranges::replace(name, '?', letter_of(type));
  void* const routine = dlsym(runtime::lasting<Library>().handle, (name + '_').c_str());
  if (routine != nullptr) return routine;
  libraries::explain("cuBLAS", "this OpenBLAS lacks " + name + "; install one that is built with LAPACK");
  std::abort();
}

}  // namespace

const char* load_openblas() {
  const Library& library = runtime::lasting<Library>();
  return library.handle != nullptr ? nullptr : library.failure.c_str();
}

const void* Argument::reference(cudaDataType type) const {
  switch (kind_) {
    case Kind::size: return &size_;
    case Kind::letter: return &letter_;
    case Kind::number: store(number_, {&converted_, type}); return &converted_;
    default: return address_;
  }
}

Invocation::Invocation(cudaDataType type, std::string_view name, std::initializer_list<Argument> arguments)
    : routine(routine_named(std::string{name}, type)) {
  words.fill(
      reinterpret_cast<const void*>(1));  // NOLINT(performance-no-int-to-ptr): a length, passed by value
  std::ranges::transform(arguments, words.begin(),
                         [&](const Argument& argument) { return argument.reference(type); });
}

Number openblas_value(cudaDataType result, cudaDataType type, std::string_view name,
                      std::initializer_list<Argument> arguments) {
  switch (result) {
    case CUDA_R_32F: return openblas<float>(type, name, arguments);
    case CUDA_R_64F: return openblas<double>(type, name, arguments);
    case CUDA_C_32F: return openblas<std::complex<float>>(type, name, arguments);
    default: return openblas<Number>(type, name, arguments);
  }
}

}  // namespace isogrid::cc::blas
