// The batched routines that LAPACK has, and packed triangles. `infos` has a number for each matrix, in device
// memory; `info` is the host's, and says only that the arguments are valid.

#include <numeric>

#include "libraries/blas/calls.hpp"

namespace isogrid::cc::blas {
namespace {

/// Gives the number of the first zero on the diagonal, from 1, or else 0.
int factor_without_pivots(const Matrix& a) {
  for (Index i = 0; i < a.rows; ++i) {
    const Pointer pivot = a.column(i) + i;
    const Index rest = a.rows - 1 - i;
    if (load(pivot) == 0.0) return static_cast<int>(i + 1);
    openblas(a.at.type, "?scal", {rest, 1.0 / load(pivot), pivot + 1, 1});
    openblas(a.at.type, is_complex(a.at.type) ? "?geru" : "?ger",
             {rest, rest, Number{-1}, pivot + 1, 1, pivot + a.ld, a.ld, pivot + a.ld + 1, a.ld});
  }
  return 0;
}

/// The exchanges of rows for one matrix of a batch; none if there is no list.
std::vector<int> pivots_of(const Access& access, const int* all, Index n, Index item) {
  std::vector<int> pivots(n);
  std::iota(pivots.begin(), pivots.end(), 1);
  if (all == nullptr) return pivots;
  access.read(vector_of(all + item * n, n));
  // LAPACK would follow a wrong one out of the matrix.
  for (Index i = 0; i < n; ++i) pivots[i] = std::clamp(all[item * n + i], 1, static_cast<int>(n));
  return pivots;
}

/// Replaces the factors by the inverse of their product. Gives LAPACK's verdict.
int invert_factors(const Matrix& a, const std::vector<int>& pivots) {
  const Scratch work{a.at.type, a.rows, 1};
  int info = 0;
  openblas(a.at.type, "?getri",
           {a.rows, a.at, a.ld, Pointer{pivots.data()}, work.matrix().at, a.rows, Pointer{&info}});
  return info;
}

void accept(const Call& call, int* info) {
  call.require(info != nullptr, "info is a null pointer");
  *info = 0;
}

// NOLINTNEXTLINE(readability-non-const-parameter): they are written through a Pointer
void getrf(const Call& call, Index n, Batch a, Index lda, int* pivots, int* infos, Index count) {
  call.require_sizes({n, count});
  call.require_ld("lda", lda, n);
  if (n == 0) return;
  call.submit([=](const Access& access) {
    for (Index i = 0; i < count; ++i) {
      const Matrix matrix = access.update({access.item(a, i), n, n, lda});
      int info = 0;
      if (pivots == nullptr)
        info = factor_without_pivots(matrix);
      else
        openblas(matrix.at.type, "?getrf",
                 {n, n, matrix.at, lda, access.write(vector_of(pivots + i * n, n)).at, Pointer{&info}});
      if (infos != nullptr) access.put(info, infos + i);
    }
  });
}

void getrs(const Call& call, Op op, Index n, Index columns, Batch a, Index lda, const int* pivots, Batch b,
           Index ldb, int* info, Index count) {
  const char how = call.letter(op);
  call.require_sizes({n, columns, count});
  call.require_ld("lda", lda, n);
  call.require_ld("ldb", ldb, n);
  accept(call, info);
  if (n == 0 || columns == 0) return;
  call.submit([=](const Access& access) {
    for (Index i = 0; i < count; ++i) {
      const Matrix factors = access.read({access.item(a, i), n, n, lda}),
                   sides = access.update({access.item(b, i), n, columns, ldb});
      int unused = 0;
      openblas(a.first.type, "?getrs",
               {how, n, columns, factors.at, lda, Pointer{pivots_of(access, pivots, n, i).data()}, sides.at,
                ldb, Pointer{&unused}});
    }
  });
}

/// `invert(access, matrix, item)` is given a copy of each A, in its C, and gives LAPACK's verdict.
void invert_all(const Call& call, Index n, Batch a, Index lda, Batch c, Index ldc, const int* infos,
                Index count, auto invert) {
  call.require_sizes({n, count});
  call.require_ld("lda", lda, n);
  call.require_ld("ldc", ldc, n);
  if (n == 0) return;
  call.submit([=](const Access& access) {
    for (Index i = 0; i < count; ++i) {
      const Matrix from = access.read({access.item(a, i), n, n, lda}),
                   to = access.write({access.item(c, i), n, n, ldc});
      copy_elements(from, to);
      access.put(invert(access, to, i), infos + i);
    }
  });
}

void getri(const Call& call, Index n, Batch a, Index lda, const int* pivots, Batch c, Index ldc,
           const int* infos, Index count) {
  invert_all(call, n, a, lda, c, ldc, infos, count,
             [=](const Access& access, const Matrix& factors, Index item) {
               return invert_factors(factors, pivots_of(access, pivots, n, item));
             });
}

void matinv(const Call& call, Index n, Batch a, Index lda, Batch c, Index ldc, const int* infos,
            Index count) {
  call.require(n <= 32, "it takes at most 32 rows; use getrfBatched and getriBatched");
  invert_all(call, n, a, lda, c, ldc, infos, count, [=](const Access&, const Matrix& matrix, Index) {
    std::vector<int> pivots(n);
    int info = 0;
    openblas(matrix.at.type, "?getrf", {n, n, matrix.at, matrix.ld, Pointer{pivots.data()}, Pointer{&info}});
    return info != 0 ? info : invert_factors(matrix, pivots);
  });
}

void geqrf(const Call& call, Index m, Index n, Batch a, Index lda, Batch tau, int* info, Index count) {
  call.require_sizes({m, n, count});
  call.require_ld("lda", lda, m);
  accept(call, info);
  if (m == 0 || n == 0) return;
  call.submit([=](const Access& access) {
    const Scratch work{a.first.type, n, 1};
    for (Index i = 0; i < count; ++i) {
      int unused = 0;
      openblas(a.first.type, "?geqrf",
               {m, n, access.update({access.item(a, i), m, n, lda}).at, lda,
                access.write(vector_of(access.item(tau, i), std::min(m, n))).at, work.matrix().at, n,
                Pointer{&unused}});
    }
  });
}

void gels(const Call& call, Op op, Index m, Index n, Index columns, Batch a, Index lda, Batch c, Index ldc,
          int* info, const int* infos, Index count) {
  call.require_sizes({m, n, columns, count});
  call.require_supported(op == CUBLAS_OP_N && m >= n,
                         "it takes no transposition, and no more columns than rows");
  call.require_ld("lda", lda, m);
  call.require_ld("ldc", ldc, m);
  accept(call, info);
  if (n == 0 || columns == 0) return;
  call.submit([=](const Access& access) {
    const Scratch work{a.first.type, n + std::max(n, columns), 1};
    for (Index i = 0; i < count; ++i) {
      int verdict = 0;
      openblas(a.first.type, "?gels",
               {'N', m, n, columns, access.update({access.item(a, i), m, n, lda}).at, lda,
                access.update({access.item(c, i), m, columns, ldc}).at, ldc, work.matrix().at,
                work.matrix().rows, Pointer{&verdict}});
      if (infos != nullptr) access.put(verdict, infos + i);
    }
  });
}

void tpttr(const Call& call, Fill fill, Index n, Pointer packed, Pointer a, Index lda) {
  call.require_sizes({n});
  call.require_ld("lda", lda, n);
  call.submit([=, part = call.letter(fill)](const Access& access) {
    int unused = 0;
    openblas(a.type, "?tpttr",
             {part, n, access.read(packed_triangle_of(packed, n)).at,
              access.write(triangle_of(a, n, lda, fill)).at, lda, Pointer{&unused}});
  });
}

void trttp(const Call& call, Fill fill, Index n, Pointer a, Index lda, Pointer packed) {
  call.require_sizes({n});
  call.require_ld("lda", lda, n);
  call.submit([=, part = call.letter(fill)](const Access& access) {
    int unused = 0;
    openblas(a.type, "?trttp",
             {part, n, access.read(triangle_of(a, n, lda, fill)).at, lda,
              access.write(packed_triangle_of(packed, n)).at, Pointer{&unused}});
  });
}

}  // namespace

ISOGRID_CC_BLAS_FACTORIZATIONS(ISOGRID_CC_ROUTINE, int)

}  // namespace isogrid::cc::blas
