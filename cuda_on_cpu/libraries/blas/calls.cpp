#include "libraries/blas/calls.hpp"

#include "core/text.hpp"

namespace isogrid::cc::blas {
namespace {

using detail::text;

struct Refusal {
  cublasStatus_t status;
};

char letter_among(const Call& call, std::string_view letters, unsigned constant, const char* kind) {
  if (constant >= letters.size())
    call.refuse(text(static_cast<int>(constant), " is no ", kind, " that it takes"));
  return letters[constant];
}

}  // namespace

void Call::refuse(std::string_view reason, cublasStatus_t status) const {
  libraries::explain(name_, reason);
  throw Refusal{status};
}

void Call::require_given(std::initializer_list<const void*> pointers) const {
  require(std::ranges::count(pointers, nullptr) == 0, "an argument is a null pointer");
}

void Call::require_sizes(std::initializer_list<Index> sizes) const {
  if (std::min(sizes) < 0) refuse(text("a size is ", std::min(sizes)));
}

void Call::require_ld(const char* name, Index ld, Index rows) const {
  const Index least = std::max<Index>(rows, 1);
  if (ld < least) refuse(text(name, " is ", ld, ", but must be at least ", least));
}

void Call::require_increments(std::initializer_list<Index> increments) const {
  require(std::ranges::count(increments, 0) == 0, "a vector's increment is 0");
}

char Call::letter(Op op) const { return letter_among(*this, "NTC", op, "operation"); }
char Call::letter(Fill fill) const { return letter_among(*this, "LU", fill, "fill mode"); }
char Call::letter(Side side) const { return letter_among(*this, "LR", side, "side"); }
char Call::letter(Diagonal diagonal) const { return letter_among(*this, "NU", diagonal, "kind of diagonal"); }

Scalar Call::scalar(Pointer number) const {
  require(number.data != nullptr, "a scalar such as alpha is a null pointer");
  if (has_scalars_on_device()) return {0, number};
  libraries::use_on_host(number.data, bytes_of(number.type), false);
  return {load(number)};
}

void Call::submit(Computation computation, bool waits) const {
  const bool is_checked = !settings_.takes_any_memory;
  const auto run = [is_checked, computation = std::move(computation)](const libraries::Operands& operands) {
    computation(Access{is_checked ? operands : libraries::Operands{}});
  };
  if (const cudaError_t error = libraries::submit(name_, settings_.stream, run, waits))
    refuse(cudaGetErrorString(error), CUBLAS_STATUS_EXECUTION_FAILED);
}

void Call::submit(Computation computation) const {
  submit(std::move(computation), settings_.takes_any_memory);
}

void Call::submit_for(Pointer result, std::function<Number(const Access&)> computation) const {
  require(result.data != nullptr, "the result is a null pointer");
  const bool is_on_device = has_scalars_on_device();
  if (!is_on_device) libraries::use_on_host(result.data, bytes_of(result.type), true);
  submit(
      [=, computation = std::move(computation)](const Access& access) {
        is_on_device ? access.put(computation(access), result) : store(computation(access), result);
      },
      !is_on_device);
}

void Call::submit_on_scalars(Computation computation) const {
  has_scalars_on_device() ? submit(std::move(computation)) : computation(Access{{}});
}

cublasStatus_t blas_call(const char* name, const cublasContext* settings,
                         detail::FunctionRef<void(const Call&)> body) {
  if (settings == nullptr) return CUBLAS_STATUS_NOT_INITIALIZED;
  try {
    body(Call{name, *settings});
    return CUBLAS_STATUS_SUCCESS;
  } catch (const Refusal& refusal) {
    return refusal.status;
  } catch (const std::bad_alloc&) {
    return CUBLAS_STATUS_ALLOC_FAILED;
  }
}

}  // namespace isogrid::cc::blas
