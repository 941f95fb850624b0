// Level 1.

#include <cstring>

#include "libraries/blas/calls.hpp"

namespace isogrid::cc::blas {
namespace {

/// Where the first element lies.
Pointer start_of(Pointer x, Index n, Index increment) { return increment < 0 ? x + (1 - n) * increment : x; }

void scal(const Call& call, Index n, Pointer alpha, Pointer x, Index incx) {
  if (n <= 0 || incx <= 0) return;
  call.submit([=, scalar = call.scalar(alpha)](const Access& access) {
    const cudaDataType type = arithmetic_for(x.type);
    const Number factor = access.value(scalar);
    const Widened wide{access.update(vector_of(x, n, incx), factor), type};
    const bool is_by_real = is_complex(type) && !is_complex(alpha.type);
    const char* const by_real = type == CUDA_C_32F ? "csscal" : "zdscal";
    openblas(type, is_by_real ? by_real : "?scal", {n, factor, wide.at(), wide.ld()});
    wide.write_back();
  });
}

void axpy(const Call& call, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy) {
  if (n <= 0) return;
  call.submit([=, scalar = call.scalar(alpha)](const Access& access) {
    const cudaDataType type = arithmetic_for(y.type);
    const Widened from{access.read(vector_of(x, n, incx)), type},
        to{access.update(vector_of(y, n, incy)), type};
    openblas(type, "?axpy",
             {n, access.value(scalar), from.at(), from.increment(incx), to.at(), to.increment(incy)});
    to.write_back();
  });
}

/// Calls `move(x, y, bytes)` for each pair of elements, or once if they all adjoin. Bits stay as they are.
void move_pairs(Index n, Pointer x, Index incx, Pointer y, Index incy, auto move) {
  const Index each = bytes_of(x.type);
  const bool adjoin = incx == 1 && incy == 1;
  std::byte *const xs = start_of(x, n, incx).data, *const ys = start_of(y, n, incy).data;
  for (Index i = 0; i < (adjoin ? 1 : n); ++i)
    move(xs + i * incx * each, ys + i * incy * each, adjoin ? n * each : each);
}

void copy(const Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy) {
  if (n <= 0) return;
  call.submit([=](const Access& access) {
    access.read(vector_of(x, n, incx));
    access.write(vector_of(y, n, incy));
    move_pairs(n, x, incx, y, incy,
               [](std::byte* from, std::byte* to, Index bytes) { std::memmove(to, from, bytes); });
  });
}

void exchange(const Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy) {
  if (n <= 0) return;
  call.submit([=](const Access& access) {
    access.update(vector_of(x, n, incx));
    access.update(vector_of(y, n, incy));
    move_pairs(n, x, incx, y, incy, [](std::byte* one, std::byte* other, Index bytes) {
      std::swap_ranges(one, one + bytes, other);
    });
  });
}

template <bool conjugates>
void dot(const Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer result) {
  call.submit_for(result, [=](const Access& access) -> Number {
    if (n <= 0) return 0;
    const cudaDataType type = arithmetic_for(x.type);
    const Widened one{access.read(vector_of(x, n, incx)), type},
        other{access.read(vector_of(y, n, incy)), type};
    const char* const of_complex = conjugates ? "?dotc" : "?dotu";
    return openblas_value(type, type, is_complex(type) ? of_complex : "?dot",
                          {n, one.at(), one.increment(incx), other.at(), other.increment(incy)});
  });
}

template <Name stem>
void norm(const Call& call, Index n, Pointer x, Index incx, Pointer result) {
  call.submit_for(result, [=](const Access& access) -> Number {
    if (n <= 0 || incx <= 0) return 0;
    const cudaDataType type = arithmetic_for(x.type);
    const Widened wide{access.read(vector_of(x, n, incx)), type};
    const std::string of_complex = type == CUDA_C_32F ? "sc" : "dz";
    return openblas_value(real_type_of(type), type, (is_complex(type) ? of_complex : "?") + stem.text,
                          {n, wide.at(), wide.ld()});
  });
}

template <Name routine>
void extreme(const Call& call, Index n, Pointer x, Index incx, Pointer result) {
  call.submit_for(result, [=](const Access& access) -> Number {
    if (n <= 0 || incx <= 0) return 0;
    const Widened wide{access.read(vector_of(x, n, incx)), arithmetic_for(x.type)};
    return openblas<int>(wide.at().type, routine.text, {n, wide.at(), wide.ld()});
  });
}

/// Multiplies each pair of elements by a matrix, which is given row by row.
void transform_pairs(const Access& access, Index n, Pointer x, Index incx, Pointer y, Index incy,
                     const std::array<Number, 4>& h) {
  access.update(vector_of(x, n, incx));
  access.update(vector_of(y, n, incy));
  std::vector<Number> xs(n), ys(n);
  load(start_of(x, n, incx), incx, xs);
  load(start_of(y, n, incy), incy, ys);
  for (Index i = 0; i < n; ++i)
    std::tie(xs[i], ys[i]) = std::pair{h[0] * xs[i] + h[1] * ys[i], h[2] * xs[i] + h[3] * ys[i]};
  store(xs, start_of(x, n, incx), incx);
  store(ys, start_of(y, n, incy), incy);
}

void rot(const Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer cosine,
         Pointer sine) {
  if (n <= 0) return;
  call.submit([=, c = call.scalar(cosine), s = call.scalar(sine)](const Access& access) {
    const double cos = access.value(c).real();
    const Number sin = access.value(s);
    transform_pairs(access, n, x, incx, y, incy, {cos, sin, -std::conj(sin), cos});
  });
}

/// The first parameter says which of the others, the matrix's elements by column, are implied.
void rotm(const Call& call, Index n, Pointer x, Index incx, Pointer y, Index incy, Pointer parameters) {
  if (n <= 0) return;
  std::array<Scalar, 5> given;
  for (Index i = 0; i < 5; ++i) given[i] = call.scalar(parameters + i);
  call.submit([=](const Access& access) {
    const auto p = [&](int i) { return access.value(given[i]); };
    const double flag = p(0).real();
    if (flag == -1) transform_pairs(access, n, x, incx, y, incy, {p(1), p(3), p(2), p(4)});
    if (flag == 0) transform_pairs(access, n, x, incx, y, incy, {1, p(3), p(2), 1});
    if (flag == 1) transform_pairs(access, n, x, incx, y, incy, {p(1), 1, -1, p(4)});
  });
}

void rotg(const Call& call, Pointer a, Pointer b, Pointer c, Pointer s) {
  call.require_given({a.data, b.data, c.data, s.data});
  call.submit_on_scalars([=](const Access& access) {
    openblas(a.type, "?rotg",
             {access.update(vector_of(a, 1)).at, access.update(vector_of(b, 1)).at,
              access.write(vector_of(c, 1)).at, access.write(vector_of(s, 1)).at});
  });
}

void rotmg(const Call& call, Pointer d1, Pointer d2, Pointer x1, Pointer y1, Pointer parameters) {
  call.require_given({d1.data, d2.data, x1.data, y1.data, parameters.data});
  call.submit_on_scalars([=](const Access& access) {
    const auto updated = [&](Pointer number) { return access.update(vector_of(number, 1)).at; };
    openblas(
        d1.type, "?rotmg",
        {updated(d1), updated(d2), updated(x1), access.value(y1), access.write(vector_of(parameters, 5)).at});
  });
}

// The forms that are told their types.

Pointer typed(const Call& call, const void* data, cudaDataType type) {
  const cudaDataType real = real_type_of(type);
  call.require_supported(
      real == CUDA_R_16F || real == CUDA_R_16BF || real == CUDA_R_32F || real == CUDA_R_64F,
      "it takes floats of 16, 32 or 64 bits");
  return {data, type};
}

std::pair<Pointer, Pointer> typed(const Call& call, const void* x, cudaDataType x_type, const void* y,
                                  cudaDataType y_type) {
  call.require_supported(x_type == y_type, "x and y differ in type");
  return {typed(call, x, x_type), typed(call, y, y_type)};
}

#define ISOGRID_CC_PAIR \
  const void *x, cudaDataType x_type, Index incx, const void *y, cudaDataType y_type, Index incy

void scal_ex(const Call& call, Index n, const void* alpha, cudaDataType alpha_type, void* x,
             cudaDataType x_type, Index incx, cudaDataType) {
  scal(call, n, typed(call, alpha, alpha_type), typed(call, x, x_type), incx);
}

void axpy_ex(const Call& call, Index n, const void* alpha, cudaDataType alpha_type, ISOGRID_CC_PAIR,
             cudaDataType) {
  const auto [xs, ys] = typed(call, x, x_type, y, y_type);
  axpy(call, n, typed(call, alpha, alpha_type), xs, incx, ys, incy);
}

void copy_ex(const Call& call, Index n, ISOGRID_CC_PAIR) {
  const auto [xs, ys] = typed(call, x, x_type, y, y_type);
  copy(call, n, xs, incx, ys, incy);
}

void swap_ex(const Call& call, Index n, ISOGRID_CC_PAIR) {
  const auto [xs, ys] = typed(call, x, x_type, y, y_type);
  exchange(call, n, xs, incx, ys, incy);
}

template <bool conjugates>
void dot_ex(const Call& call, Index n, ISOGRID_CC_PAIR, void* result, cudaDataType result_type,
            cudaDataType) {
  const auto [xs, ys] = typed(call, x, x_type, y, y_type);
  dot<conjugates>(call, n, xs, incx, ys, incy, typed(call, result, result_type));
}

template <Name stem>
void norm_ex(const Call& call, Index n, const void* x, cudaDataType x_type, Index incx, void* result,
             cudaDataType result_type, cudaDataType) {
  norm<stem>(call, n, typed(call, x, x_type), incx, typed(call, result, result_type));
}

template <Name routine>
void extreme_ex(const Call& call, Index n, const void* x, cudaDataType x_type, Index incx, Pointer result) {
  extreme<routine>(call, n, typed(call, x, x_type), incx, result);
}

void rot_ex(const Call& call, Index n, ISOGRID_CC_PAIR, const void* c, const void* s, cudaDataType type,
            cudaDataType) {
  const auto [xs, ys] = typed(call, x, x_type, y, y_type);
  rot(call, n, xs, incx, ys, incy, typed(call, c, real_type_of(type)), typed(call, s, type));
}

void rotm_ex(const Call& call, Index n, ISOGRID_CC_PAIR, const void* parameters, cudaDataType type,
             cudaDataType) {
  const auto [xs, ys] = typed(call, x, x_type, y, y_type);
  rotm(call, n, xs, incx, ys, incy, typed(call, parameters, type));
}

}  // namespace

ISOGRID_CC_BLAS_VECTORS(ISOGRID_CC_ROUTINE, int)
ISOGRID_CC_BLAS_VECTORS(ISOGRID_CC_ROUTINE_64, int64_t)

}  // namespace isogrid::cc::blas
