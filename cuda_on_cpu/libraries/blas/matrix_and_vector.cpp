// Level 2, but for gemv. A routine that is a template also serves those with the same parameters, such as its
// Hermitian form, or the solve that undoes it.

#include "libraries/blas/calls.hpp"

namespace isogrid::cc::blas {
namespace {

struct Vector {
  Matrix elements() const { return vector_of(at, count, increment); }

  Pointer at;
  Index count, increment;
};

/// y = alpha A x + beta y. `run` calls OpenBLAS with the two scalars.
void multiply(const Call& call, Pointer alpha, const Matrix& a, Vector x, Pointer beta, Vector y,
              std::function<void(Number, Number)> run) {
  call.require_sizes({x.count, y.count});
  call.require_increments({x.increment, y.increment});
  if (x.count == 0 || y.count == 0) return;
  call.submit([=, of_product = call.scalar(alpha), of_old = call.scalar(beta),
               run = std::move(run)](const Access& access) {
    const Number old_weight = access.value(of_old);
    access.read(a);
    access.read(x.elements());
    access.update(y.elements(), old_weight);
    run(access.value(of_product), old_weight);
  });
}

void gbmv(const Call& call, Op op, Index m, Index n, Index below, Index above, Pointer alpha, Pointer a,
          Index lda, Pointer x, Index incx, Pointer beta, Pointer y, Index incy) {
  call.require_sizes({below, above});
  call.require_ld("lda", lda, below + above + 1);
  const bool is_plain = op == CUBLAS_OP_N;
  multiply(call, alpha, {a, m, n, lda, below, above, above}, {x, is_plain ? n : m, incx}, beta,
           {y, is_plain ? m : n, incy}, [=, how = call.letter(op)](Number p, Number q) {
             openblas(a.type, "?gbmv", {how, m, n, below, above, p, a, lda, x, incx, q, y, incy});
           });
}

template <Name routine>
void symv(const Call& call, Fill fill, Index n, Pointer alpha, Pointer a, Index lda, Pointer x, Index incx,
          Pointer beta, Pointer y, Index incy) {
  call.require_ld("lda", lda, n);
  multiply(call, alpha, triangle_of(a, n, lda, fill), {x, n, incx}, beta, {y, n, incy},
           [=, part = call.letter(fill)](Number p, Number q) {
             openblas(a.type, routine.text, {part, n, p, a, lda, x, incx, q, y, incy});
           });
}

template <Name routine>
void sbmv(const Call& call, Fill fill, Index n, Index k, Pointer alpha, Pointer a, Index lda, Pointer x,
          Index incx, Pointer beta, Pointer y, Index incy) {
  call.require_sizes({k});
  call.require_ld("lda", lda, k + 1);
  multiply(call, alpha, half_band_of(a, n, k, lda, fill), {x, n, incx}, beta, {y, n, incy},
           [=, part = call.letter(fill)](Number p, Number q) {
             openblas(a.type, routine.text, {part, n, k, p, a, lda, x, incx, q, y, incy});
           });
}

template <Name routine>
void spmv(const Call& call, Fill fill, Index n, Pointer alpha, Pointer a, Pointer x, Index incx, Pointer beta,
          Pointer y, Index incy) {
  multiply(call, alpha, packed_triangle_of(a, n), {x, n, incx}, beta, {y, n, incy},
           [=, part = call.letter(fill)](Number p, Number q) {
             openblas(a.type, routine.text, {part, n, p, a, x, incx, q, y, incy});
           });
}

/// x = A x, or its inverse. `run` calls OpenBLAS with the three letters.
void apply_triangle(const Call& call, Fill fill, Op op, Diagonal diagonal, const Matrix& a, Vector x,
                    std::function<void(char, char, char)> run) {
  const std::array letters{call.letter(fill), call.letter(op), call.letter(diagonal)};
  call.require_sizes({x.count});
  call.require_increments({x.increment});
  if (x.count == 0) return;
  call.submit([=, run = std::move(run)](const Access& access) {
    access.read(a);
    access.update(x.elements());
    std::apply(run, letters);
  });
}

template <Name routine>
void trmv(const Call& call, Fill fill, Op op, Diagonal diagonal, Index n, Pointer a, Index lda, Pointer x,
          Index incx) {
  call.require_ld("lda", lda, n);
  apply_triangle(call, fill, op, diagonal, triangle_of(a, n, lda, fill, diagonal), {x, n, incx},
                 [=](auto... letters) { openblas(a.type, routine.text, {letters..., n, a, lda, x, incx}); });
}

template <Name routine>
void tbmv(const Call& call, Fill fill, Op op, Diagonal diagonal, Index n, Index k, Pointer a, Index lda,
          Pointer x, Index incx) {
  call.require_sizes({k});
  call.require_ld("lda", lda, k + 1);
  apply_triangle(
      call, fill, op, diagonal, half_band_of(a, n, k, lda, fill, diagonal), {x, n, incx},
      [=](auto... letters) { openblas(a.type, routine.text, {letters..., n, k, a, lda, x, incx}); });
}

template <Name routine>
void tpmv(const Call& call, Fill fill, Op op, Diagonal diagonal, Index n, Pointer a, Pointer x, Index incx) {
  apply_triangle(call, fill, op, diagonal, packed_triangle_of(a, n), {x, n, incx},
                 [=](auto... letters) { openblas(a.type, routine.text, {letters..., n, a, x, incx}); });
}

/// Adds multiples of outer products of x and y to A. `run` calls OpenBLAS with alpha.
void add_outer_products(const Call& call, Pointer alpha, Vector x, Vector y, const Matrix& a,
                        std::function<void(Number)> run) {
  call.require_sizes({x.count, y.count});
  call.require_increments({x.increment, y.increment});
  if (x.count == 0 || y.count == 0) return;
  call.submit([=, scalar = call.scalar(alpha), run = std::move(run)](const Access& access) {
    access.read(x.elements());
    access.read(y.elements());
    access.update(a);
    run(access.value(scalar));
  });
}

template <Name routine>
void ger(const Call& call, Index m, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy,
         Pointer a, Index lda) {
  call.require_ld("lda", lda, m);
  add_outer_products(call, alpha, {x, m, incx}, {y, n, incy}, {a, m, n, lda},
                     [=](Number p) { openblas(a.type, routine.text, {m, n, p, x, incx, y, incy, a, lda}); });
}

template <Name routine>
void syr(const Call& call, Fill fill, Index n, Pointer alpha, Pointer x, Index incx, Pointer a, Index lda) {
  call.require_ld("lda", lda, n);
  add_outer_products(call, alpha, {x, n, incx}, {x, n, incx}, triangle_of(a, n, lda, fill),
                     [=, part = call.letter(fill)](Number p) {
                       openblas(a.type, routine.text, {part, n, p, x, incx, a, lda});
                     });
}

template <Name routine>
void syr2(const Call& call, Fill fill, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy,
          Pointer a, Index lda) {
  call.require_ld("lda", lda, n);
  add_outer_products(call, alpha, {x, n, incx}, {y, n, incy}, triangle_of(a, n, lda, fill),
                     [=, part = call.letter(fill)](Number p) {
                       openblas(a.type, routine.text, {part, n, p, x, incx, y, incy, a, lda});
                     });
}

/// OpenBLAS 0.3.21's csyr2 and zsyr2 differ from cuBLAS's, so this is an update of rank 2k
/// with k = 1.
void complex_syr2(const Call& call, Fill fill, Index n, Pointer alpha, Pointer x, Index incx, Pointer y,
                  Index incy, Pointer a, Index lda) {
  call.require_ld("lda", lda, n);
  add_outer_products(call, alpha, {x, n, incx}, {y, n, incy}, triangle_of(a, n, lda, fill),
                     [=, part = call.letter(fill)](Number p) {
                       const Scratch columns{a.type, n, 2};
                       const Pointer xs = columns.matrix().column(0), ys = columns.matrix().column(1);
                       openblas(a.type, "?copy", {n, x, incx, xs, 1});
                       openblas(a.type, "?copy", {n, y, incy, ys, 1});
                       openblas(a.type, "?syr2k", {part, 'N', n, 1, p, xs, n, ys, n, Number{1}, a, lda});
                     });
}

template <Name routine>
void spr(const Call& call, Fill fill, Index n, Pointer alpha, Pointer x, Index incx, Pointer a) {
  add_outer_products(
      call, alpha, {x, n, incx}, {x, n, incx}, packed_triangle_of(a, n),
      [=, part = call.letter(fill)](Number p) { openblas(a.type, routine.text, {part, n, p, x, incx, a}); });
}

template <Name routine>
void spr2(const Call& call, Fill fill, Index n, Pointer alpha, Pointer x, Index incx, Pointer y, Index incy,
          Pointer a) {
  add_outer_products(call, alpha, {x, n, incx}, {y, n, incy}, packed_triangle_of(a, n),
                     [=, part = call.letter(fill)](Number p) {
                       openblas(a.type, routine.text, {part, n, p, x, incx, y, incy, a});
                     });
}

}  // namespace

ISOGRID_CC_BLAS_MATRIX_AND_VECTOR(ISOGRID_CC_ROUTINE, int)
ISOGRID_CC_BLAS_MATRIX_AND_VECTOR(ISOGRID_CC_ROUTINE_64, int64_t)

}  // namespace isogrid::cc::blas
