// Level 3 on symmetric, Hermitian and triangular matrices; sums of matrices; and products with diagonal ones.

#include "libraries/blas/products.hpp"

namespace isogrid::cc::blas {
namespace {

template <Name routine>
void symm(const Call& call, Side side, Fill fill, Index m, Index n, Pointer alpha, Pointer a, Index lda,
          Pointer b, Index ldb, Pointer beta, Pointer c, Index ldc) {
  const char where = call.letter(side), part = call.letter(fill);
  const Matrix square = triangle_of(a, side == CUBLAS_SIDE_LEFT ? m : n, lda, fill);
  call.require_sizes({m, n});
  call.require_ld("lda", square);
  call.require_ld("ldb", ldb, m);
  call.require_ld("ldc", ldc, m);
  if (m == 0 || n == 0) return;
  call.submit([=, of_product = call.scalar(alpha), of_old = call.scalar(beta)](const Access& access) {
    const Number p = access.value(of_product), q = access.value(of_old);
    access.read(square);
    access.read({b, m, n, ldb});
    access.update({c, m, n, ldc}, q);
    openblas(c.type, routine.text, {where, part, m, n, p, a, lda, b, ldb, q, c, ldc});
  });
}

/// Adds products of A and B, which have the same shape, to a triangle of C. `run` does that, given the
/// letters for the triangle and the operation, alpha and beta.
void update_triangle(const Call& call, Fill fill, Op op, Index n, Index k, Pointer alpha, Pointer a,
                     Index lda, Pointer b, Index ldb, Pointer beta, Pointer c, Index ldc,
                     std::function<void(char, char, Number, Number)> run) {
  // Only the Hermitian forms have a beta that is real where C is not.
  const char transposed = is_complex(c.type) && !is_complex(beta.type) ? 'C' : 'T';
  const char part = call.letter(fill), how = call.letter(op) == 'N' ? 'N' : transposed;
  call.require_sizes({n, k});
  call.require_ld("lda", before(op, a, n, k, lda));
  call.require_ld("ldb", before(op, b, n, k, ldb));
  call.require_ld("ldc", ldc, n);
  if (n == 0) return;
  call.submit([=, of_product = call.scalar(alpha), of_old = call.scalar(beta),
               run = std::move(run)](const Access& access) {
    const Number old_weight = access.value(of_old);
    access.read(before(op, a, n, k, lda));
    access.read(before(op, b, n, k, ldb));
    access.update(triangle_of(c, n, ldc, fill), old_weight);
    run(part, how, access.value(of_product), old_weight);
  });
}

template <Name routine>
void syrk(const Call& call, Fill fill, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda,
          Pointer beta, Pointer c, Index ldc) {
  update_triangle(call, fill, op, n, k, alpha, a, lda, a, lda, beta, c, ldc,
                  [=](char part, char how, Number p, Number q) {
                    const Widened wide{before(op, a, n, k, lda), c.type};
                    openblas(c.type, routine.text, {part, how, n, k, p, wide.at(), wide.ld(), q, c, ldc});
                  });
}

template <Name routine>
void syrk_mixed(const Call& call, Fill fill, Op op, Index n, Index k, Pointer alpha, const void* a,
                cudaDataType a_type, Index lda, Pointer beta, void* c, cudaDataType c_type, Index ldc) {
  call.require_supported((a_type == CUDA_C_8I || a_type == CUDA_C_32F) && c_type == CUDA_C_32F,
                         "it takes complex bytes or floats, and gives complex floats");
  syrk<routine>(call, fill, op, n, k, alpha, {a, a_type}, lda, beta, {c, c_type}, ldc);
}

template <Name routine>
void syr2k(const Call& call, Fill fill, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda,
           Pointer b, Index ldb, Pointer beta, Pointer c, Index ldc) {
  update_triangle(call, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc,
                  [=](char part, char how, Number p, Number q) {
                    openblas(c.type, routine.text, {part, how, n, k, p, a, lda, b, ldb, q, c, ldc});
                  });
}

/// BLAS has no such routine, so this computes the whole product and keeps a triangle of it.
template <bool is_hermitian>
void syrkx(const Call& call, Fill fill, Op op, Index n, Index k, Pointer alpha, Pointer a, Index lda,
           Pointer b, Index ldb, Pointer beta, Pointer c, Index ldc) {
  update_triangle(
      call, fill, op, n, k, alpha, a, lda, b, ldb, beta, c, ldc, [=](char, char how, Number p, Number q) {
        const Scratch product{c.type, n, n};
        const char transposed = is_hermitian ? 'C' : 'T';
        multiply_matrices(how, how == 'N' ? transposed : 'N', p, before(op, a, n, k, lda),
                          before(op, b, n, k, ldb), 0, product.matrix());
        const Matrix triangle = triangle_of(c, n, ldc, fill);
        for (Index col = 0; col < n; ++col) {
          for (auto [row, end] = triangle.rows_of(col); row < end; ++row) {
            const Pointer place = triangle.column(col) + row;
            const Number sum = load(product.matrix().column(col) + row) + (q != 0.0 ? q * load(place) : 0);
            store(is_hermitian && row == col ? sum.real() : sum, place);
          }
        }
      });
}

/// Multiplies each B by a triangle or by its inverse, into C, which may be B.
void apply_triangles(const Call& call, const char* routine, Side side, Fill fill, Op op, Diagonal diagonal,
                     Index m, Index n, Pointer alpha, Batch a, Index lda, Batch b, Index ldb, Batch c,
                     Index ldc, Index count) {
  const char where = call.letter(side), part = call.letter(fill), how = call.letter(op),
             ones = call.letter(diagonal);
  const Index order = side == CUBLAS_SIDE_LEFT ? m : n;
  call.require_sizes({m, n, count});
  call.require_ld("lda", lda, order);
  call.require_ld("ldb", ldb, m);
  call.require_ld("ldc", ldc, m);
  if (m == 0 || n == 0) return;
  call.submit([=, scalar = call.scalar(alpha)](const Access& access) {
    for (Index i = 0; i < count; ++i) {
      const Matrix triangle = access.read(triangle_of(access.item(a, i), order, lda, fill, diagonal));
      const Matrix from = access.read({access.item(b, i), m, n, ldb}),
                   to = access.write({access.item(c, i), m, n, ldc});
      if (from.at.data != to.at.data) copy_elements(from, to);
      openblas(to.at.type, routine,
               {where, part, how, ones, m, n, access.value(scalar), triangle.at, lda, to.at, ldc});
    }
  });
}

void trmm(const Call& call, Side side, Fill fill, Op op, Diagonal diagonal, Index m, Index n, Pointer alpha,
          Pointer a, Index lda, Pointer b, Index ldb, Pointer c, Index ldc) {
  apply_triangles(call, "?trmm", side, fill, op, diagonal, m, n, alpha, a, lda, b, ldb, c, ldc, 1);
}

void trsm_batched(const Call& call, Side side, Fill fill, Op op, Diagonal diagonal, Index m, Index n,
                  Pointer alpha, Batch a, Index lda, Batch b, Index ldb, Index count) {
  apply_triangles(call, "?trsm", side, fill, op, diagonal, m, n, alpha, a, lda, b, ldb, b, ldb, count);
}

void trsm(const Call& call, Side side, Fill fill, Op op, Diagonal diagonal, Index m, Index n, Pointer alpha,
          Pointer a, Index lda, Pointer b, Index ldb) {
  trsm_batched(call, side, fill, op, diagonal, m, n, alpha, a, lda, b, ldb, 1);
}

void geam(const Call& call, Op op_a, Op op_b, Index m, Index n, Pointer alpha, Pointer a, Index lda,
          Pointer beta, Pointer b, Index ldb, Pointer c, Index ldc) {
  const Operand left{before(op_a, a, m, n, lda), call.letter(op_a)},
      right{before(op_b, b, m, n, ldb), call.letter(op_b)};
  call.require_sizes({m, n});
  call.require_ld("lda", left.stored);
  call.require_ld("ldb", right.stored);
  call.require_ld("ldc", ldc, m);
  for (const auto& [stored, op] : {left, right})
    call.require(stored.at.data != c.data || (op == 'N' && stored.ld == ldc),
                 "C may be A or B only with the same ld, and no transposition");
  if (m == 0 || n == 0) return;
  call.submit([=, of_left = call.scalar(alpha), of_right = call.scalar(beta)](const Access& access) {
    add_matrices(access, access.value(of_left), left, access.value(of_right), right, {{c, m, n, ldc}, 'N'});
  });
}

void dgmm(const Call& call, Side side, Index m, Index n, Pointer a, Index lda, Pointer x, Index incx,
          Pointer c, Index ldc) {
  const bool scales_rows = call.letter(side) == 'L';
  call.require_sizes({m, n});
  call.require_ld("lda", lda, m);
  call.require_ld("ldc", ldc, m);
  if (m == 0 || n == 0) return;
  call.submit([=](const Access& access) {
    std::vector<Number> factors(scales_rows ? m : n), column(m);
    load(access.read(vector_of(x, std::ssize(factors), incx)).at, std::abs(incx), factors);
    if (incx < 0) std::ranges::reverse(factors);
    const Matrix from = access.read({a, m, n, lda}), to = access.write({c, m, n, ldc});
    for (Index col = 0; col < n; ++col) {
      load(from.column(col), 1, column);
      for (Index row = 0; row < m; ++row) column[row] *= factors[scales_rows ? row : col];
      store(column, to.column(col), 1);
    }
  });
}

}  // namespace

ISOGRID_CC_BLAS_MATRICES(ISOGRID_CC_ROUTINE, int)
ISOGRID_CC_BLAS_MATRICES(ISOGRID_CC_ROUTINE_64, int64_t)
ISOGRID_CC_BLAS_LEVEL_3(ISOGRID_CC_ROUTINE_XT, size_t)

}  // namespace isogrid::cc::blas
