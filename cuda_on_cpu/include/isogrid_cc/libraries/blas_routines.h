#pragma once

// The lists of cuBLAS's routines, which both the header and the library read. Each entry is
// F(name, routine, parameters...): its name after "cublas", the function of libraries/blas that does the
// work, and its parameters after the handle. `Int` is the type of sizes. In a list for several types, X is
// the letter of the type T, and R is that of its real part.

// clang-format off
#define ISOGRID_CC_FOR_REAL(list, F, Int) \
  list(F, Int, S, float, float) list(F, Int, D, double, double)
#define ISOGRID_CC_FOR_COMPLEX(list, F, Int) \
  list(F, Int, C, cuComplex, float) list(F, Int, Z, cuDoubleComplex, double)
#define ISOGRID_CC_FOR_ALL(list, F, Int) \
  ISOGRID_CC_FOR_REAL(list, F, Int) ISOGRID_CC_FOR_COMPLEX(list, F, Int)

#define ISOGRID_CC_BLAS_VECTORS(F, Int) \
  ISOGRID_CC_FOR_ALL(ISOGRID_CC_VECTORS_OF_ALL, F, Int) \
  ISOGRID_CC_FOR_REAL(ISOGRID_CC_VECTORS_OF_REAL, F, Int) \
  ISOGRID_CC_VECTORS_OF_COMPLEX(F, Int, C, s, cuComplex, float) \
  ISOGRID_CC_VECTORS_OF_COMPLEX(F, Int, Z, d, cuDoubleComplex, double) \
  ISOGRID_CC_MEASURES(F, Int, S, Is, float, float) \
  ISOGRID_CC_MEASURES(F, Int, D, Id, double, double) \
  ISOGRID_CC_MEASURES(F, Int, Sc, Ic, cuComplex, float) \
  ISOGRID_CC_MEASURES(F, Int, Dz, Iz, cuDoubleComplex, double) \
  F(ScalEx, scal_ex, Int n, const void* alpha, cudaDataType alpha_type, void* x, cudaDataType x_type, \
    Int incx, cudaDataType compute) \
  F(AxpyEx, axpy_ex, Int n, const void* alpha, cudaDataType alpha_type, const void* x, cudaDataType x_type, \
    Int incx, void* y, cudaDataType y_type, Int incy, cudaDataType compute) \
  F(CopyEx, copy_ex, Int n, const void* x, cudaDataType x_type, Int incx, void* y, cudaDataType y_type, \
    Int incy) \
  F(SwapEx, swap_ex, Int n, void* x, cudaDataType x_type, Int incx, void* y, cudaDataType y_type, Int incy) \
  F(DotEx, dot_ex<false>, Int n, const void* x, cudaDataType x_type, Int incx, const void* y, \
    cudaDataType y_type, Int incy, void* result, cudaDataType result_type, cudaDataType compute) \
  F(DotcEx, dot_ex<true>, Int n, const void* x, cudaDataType x_type, Int incx, const void* y, \
    cudaDataType y_type, Int incy, void* result, cudaDataType result_type, cudaDataType compute) \
  F(Nrm2Ex, norm_ex<"nrm2">, Int n, const void* x, cudaDataType x_type, Int incx, void* result, \
    cudaDataType result_type, cudaDataType compute) \
  F(AsumEx, norm_ex<"asum">, Int n, const void* x, cudaDataType x_type, Int incx, void* result, \
    cudaDataType result_type, cudaDataType compute) \
  F(IamaxEx, extreme_ex<"i?amax">, Int n, const void* x, cudaDataType x_type, Int incx, Int* result) \
  F(IaminEx, extreme_ex<"i?amin">, Int n, const void* x, cudaDataType x_type, Int incx, Int* result) \
  F(RotEx, rot_ex, Int n, void* x, cudaDataType x_type, Int incx, void* y, cudaDataType y_type, Int incy, \
    const void* c, const void* s, cudaDataType type, cudaDataType compute) \
  F(RotmEx, rotm_ex, Int n, void* x, cudaDataType x_type, Int incx, void* y, cudaDataType y_type, Int incy, \
    const void* parameters, cudaDataType type, cudaDataType compute)
#define ISOGRID_CC_VECTORS_OF_ALL(F, Int, X, T, R) \
  F(X##scal, scal, Int n, const T* alpha, T* x, Int incx) \
  F(X##axpy, axpy, Int n, const T* alpha, const T* x, Int incx, T* y, Int incy) \
  F(X##copy, copy, Int n, const T* x, Int incx, T* y, Int incy) \
  F(X##swap, exchange, Int n, T* x, Int incx, T* y, Int incy) \
  F(X##rot, rot, Int n, T* x, Int incx, T* y, Int incy, const R* c, const T* s) \
  F(X##rotg, rotg, T* a, T* b, R* c, T* s)
#define ISOGRID_CC_VECTORS_OF_REAL(F, Int, X, T, R) \
  F(X##dot, dot<false>, Int n, const T* x, Int incx, const T* y, Int incy, T* result) \
  F(X##rotm, rotm, Int n, T* x, Int incx, T* y, Int incy, const T* parameters) \
  F(X##rotmg, rotmg, T* d1, T* d2, T* x1, const T* y1, T* parameters)
#define ISOGRID_CC_VECTORS_OF_COMPLEX(F, Int, X, real_letter, T, R) \
  F(X##dotu, dot<false>, Int n, const T* x, Int incx, const T* y, Int incy, T* result) \
  F(X##dotc, dot<true>, Int n, const T* x, Int incx, const T* y, Int incy, T* result) \
  F(X##real_letter##scal, scal, Int n, const R* alpha, T* x, Int incx) \
  F(X##real_letter##rot, rot, Int n, T* x, Int incx, T* y, Int incy, const R* c, const R* s)
#define ISOGRID_CC_MEASURES(F, Int, of_norm, of_index, T, R) \
  F(of_norm##nrm2, norm<"nrm2">, Int n, const T* x, Int incx, R* result) \
  F(of_norm##asum, norm<"asum">, Int n, const T* x, Int incx, R* result) \
  F(of_index##amax, extreme<"i?amax">, Int n, const T* x, Int incx, Int* result) \
  F(of_index##amin, extreme<"i?amin">, Int n, const T* x, Int incx, Int* result)

#define ISOGRID_CC_BLAS_MATRIX_AND_VECTOR(F, Int) \
  ISOGRID_CC_FOR_ALL(ISOGRID_CC_LEVEL_2_OF_ALL, F, Int) \
  ISOGRID_CC_FOR_REAL(ISOGRID_CC_LEVEL_2_OF_REAL, F, Int) \
  ISOGRID_CC_FOR_COMPLEX(ISOGRID_CC_LEVEL_2_OF_COMPLEX, F, Int)
#define ISOGRID_CC_LEVEL_2_OF_ALL(F, Int, X, T, R) \
  F(X##gbmv, gbmv, cublasOperation_t op, Int m, Int n, Int below, Int above, const T* alpha, const T* a, \
    Int lda, const T* x, Int incx, const T* beta, T* y, Int incy) \
  F(X##symv, symv<"?symv">, cublasFillMode_t fill, Int n, const T* alpha, const T* a, Int lda, const T* x, \
    Int incx, const T* beta, T* y, Int incy) \
  F(X##syr, syr<"?syr">, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, T* a, Int lda) \
  F(X##trmv, trmv<"?trmv">, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, Int n, \
    const T* a, Int lda, T* x, Int incx) \
  F(X##trsv, trmv<"?trsv">, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, Int n, \
    const T* a, Int lda, T* x, Int incx) \
  F(X##tbmv, tbmv<"?tbmv">, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, Int n, \
    Int k, const T* a, Int lda, T* x, Int incx) \
  F(X##tbsv, tbmv<"?tbsv">, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, Int n, \
    Int k, const T* a, Int lda, T* x, Int incx) \
  F(X##tpmv, tpmv<"?tpmv">, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, Int n, \
    const T* a, T* x, Int incx) \
  F(X##tpsv, tpmv<"?tpsv">, cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal, Int n, \
    const T* a, T* x, Int incx)
#define ISOGRID_CC_LEVEL_2_OF_REAL(F, Int, X, T, R) \
  F(X##syr2, syr2<"?syr2">, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, const T* y, \
    Int incy, T* a, Int lda) \
  F(X##sbmv, sbmv<"?sbmv">, cublasFillMode_t fill, Int n, Int k, const T* alpha, const T* a, Int lda, \
    const T* x, Int incx, const T* beta, T* y, Int incy) \
  F(X##spmv, spmv<"?spmv">, cublasFillMode_t fill, Int n, const T* alpha, const T* a, const T* x, Int incx, \
    const T* beta, T* y, Int incy) \
  F(X##ger, ger<"?ger">, Int m, Int n, const T* alpha, const T* x, Int incx, const T* y, Int incy, T* a, \
    Int lda) \
  F(X##spr, spr<"?spr">, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, T* a) \
  F(X##spr2, spr2<"?spr2">, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, const T* y, \
    Int incy, T* a)
#define ISOGRID_CC_LEVEL_2_OF_COMPLEX(F, Int, X, T, R) \
  F(X##syr2, complex_syr2, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, const T* y, \
    Int incy, T* a, Int lda) \
  F(X##hemv, symv<"?hemv">, cublasFillMode_t fill, Int n, const T* alpha, const T* a, Int lda, const T* x, \
    Int incx, const T* beta, T* y, Int incy) \
  F(X##hbmv, sbmv<"?hbmv">, cublasFillMode_t fill, Int n, Int k, const T* alpha, const T* a, Int lda, \
    const T* x, Int incx, const T* beta, T* y, Int incy) \
  F(X##hpmv, spmv<"?hpmv">, cublasFillMode_t fill, Int n, const T* alpha, const T* a, const T* x, Int incx, \
    const T* beta, T* y, Int incy) \
  F(X##geru, ger<"?geru">, Int m, Int n, const T* alpha, const T* x, Int incx, const T* y, Int incy, T* a, \
    Int lda) \
  F(X##gerc, ger<"?gerc">, Int m, Int n, const T* alpha, const T* x, Int incx, const T* y, Int incy, T* a, \
    Int lda) \
  F(X##her, syr<"?her">, cublasFillMode_t fill, Int n, const R* alpha, const T* x, Int incx, T* a, Int lda) \
  F(X##her2, syr2<"?her2">, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, const T* y, \
    Int incy, T* a, Int lda) \
  F(X##hpr, spr<"?hpr">, cublasFillMode_t fill, Int n, const R* alpha, const T* x, Int incx, T* a) \
  F(X##hpr2, spr2<"?hpr2">, cublasFillMode_t fill, Int n, const T* alpha, const T* x, Int incx, const T* y, \
    Int incy, T* a)

// Products of general matrices, with vectors or with each other.
#define ISOGRID_CC_BLAS_PRODUCTS(F, Int) \
  ISOGRID_CC_FOR_ALL(ISOGRID_CC_PRODUCTS_OF_ALL, F, Int) \
  ISOGRID_CC_GEMM(F, Int, Cgemm3m, cuComplex) \
  F(Zgemm3m, gemm, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, \
    const cuDoubleComplex* alpha, const cuDoubleComplex* a, Int lda, const cuDoubleComplex* b, Int ldb, \
    const cuDoubleComplex* beta, cuDoubleComplex* c, Int ldc) \
  ISOGRID_CC_GROUPED_GEMM(F, Int, S, float) \
  ISOGRID_CC_GROUPED_GEMM(F, Int, D, double) \
  ISOGRID_CC_MIXED_GEMM(F, Int, SgemmEx, float) \
  ISOGRID_CC_MIXED_GEMM(F, Int, CgemmEx, cuComplex) \
  ISOGRID_CC_MIXED_GEMM(F, Int, Cgemm3mEx, cuComplex) \
  F(GemmEx, gemm_ex, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, const void* alpha, \
    const void* a, cudaDataType a_type, Int lda, const void* b, cudaDataType b_type, Int ldb, \
    const void* beta, void* c, cudaDataType c_type, Int ldc, cublasComputeType_t compute, \
    cublasGemmAlgo_t algorithm) \
  F(GemmBatchedEx, gemm_batched_ex, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, \
    const void* alpha, const void* const a[], cudaDataType a_type, Int lda, const void* const b[], \
    cudaDataType b_type, Int ldb, const void* beta, void* const c[], cudaDataType c_type, Int ldc, \
    Int count, cublasComputeType_t compute, cublasGemmAlgo_t algorithm) \
  F(GemmStridedBatchedEx, gemm_strided_ex, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, \
    Int k, const void* alpha, const void* a, cudaDataType a_type, Int lda, long long a_stride, \
    const void* b, cudaDataType b_type, Int ldb, long long b_stride, const void* beta, void* c, \
    cudaDataType c_type, Int ldc, long long c_stride, Int count, cublasComputeType_t compute, \
    cublasGemmAlgo_t algorithm) \
  F(GemmGroupedBatchedEx, gemm_grouped_ex<Int>, const cublasOperation_t op_a[], \
    const cublasOperation_t op_b[], const Int m[], const Int n[], const Int k[], const void* alpha, \
    const void* const a[], cudaDataType a_type, const Int lda[], const void* const b[], cudaDataType b_type, \
    const Int ldb[], const void* beta, void* const c[], cudaDataType c_type, const Int ldc[], Int groups, \
    const Int counts[], cublasComputeType_t compute)
#define ISOGRID_CC_BLAS_HALF_PRODUCTS(F, Int) \
  ISOGRID_CC_GEMM(F, Int, Hgemm, __half) \
  ISOGRID_CC_BATCHED_GEMV(F, Int, HSH, __half, float, __half) \
  ISOGRID_CC_BATCHED_GEMV(F, Int, HSS, __half, float, float) \
  ISOGRID_CC_BATCHED_GEMV(F, Int, TST, __nv_bfloat16, float, __nv_bfloat16) \
  ISOGRID_CC_BATCHED_GEMV(F, Int, TSS, __nv_bfloat16, float, float)
#define ISOGRID_CC_PRODUCTS_OF_ALL(F, Int, X, T, R) \
  F(X##gemv, gemv, cublasOperation_t op, Int m, Int n, const T* alpha, const T* a, Int lda, const T* x, \
    Int incx, const T* beta, T* y, Int incy) \
  ISOGRID_CC_BATCHED_GEMV(F, Int, X, T, T, T) \
  ISOGRID_CC_GEMM(F, Int, X##gemm, T)
#define ISOGRID_CC_BATCHED_GEMV(F, Int, X, T, Scale, Out) \
  F(X##gemvBatched, gemv_batched, cublasOperation_t op, Int m, Int n, const Scale* alpha, \
    const T* const a[], Int lda, const T* const x[], Int incx, const Scale* beta, Out* const y[], Int incy, \
    Int count) \
  F(X##gemvStridedBatched, gemv_strided, cublasOperation_t op, Int m, Int n, const Scale* alpha, const T* a, \
    Int lda, long long a_stride, const T* x, Int incx, long long x_stride, const Scale* beta, Out* y, \
    Int incy, long long y_stride, Int count)
#define ISOGRID_CC_GEMM(F, Int, name, T) \
  F(name, gemm, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c, Int ldc) \
  F(name##Batched, gemm_batched, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, \
    const T* alpha, const T* const a[], Int lda, const T* const b[], Int ldb, const T* beta, T* const c[], \
    Int ldc, Int count) \
  F(name##StridedBatched, gemm_strided, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, \
    const T* alpha, const T* a, Int lda, long long a_stride, const T* b, Int ldb, long long b_stride, \
    const T* beta, T* c, Int ldc, long long c_stride, Int count)
#define ISOGRID_CC_GROUPED_GEMM(F, Int, X, T) \
  F(X##gemmGroupedBatched, gemm_grouped<Int>, const cublasOperation_t op_a[], \
    const cublasOperation_t op_b[], const Int m[], const Int n[], const Int k[], const T alpha[], \
    const T* const a[], const Int lda[], const T* const b[], const Int ldb[], const T beta[], T* const c[], \
    const Int ldc[], Int groups, const Int counts[])
#define ISOGRID_CC_MIXED_GEMM(F, Int, name, T) \
  F(name, gemm_mixed, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, Int k, const T* alpha, \
    const void* a, cudaDataType a_type, Int lda, const void* b, cudaDataType b_type, Int ldb, const T* beta, \
    void* c, cudaDataType c_type, Int ldc)

// The rest of level 3, and its extensions.
#define ISOGRID_CC_BLAS_MATRICES(F, Int) \
  ISOGRID_CC_BLAS_LEVEL_3(F, Int) \
  ISOGRID_CC_FOR_ALL(ISOGRID_CC_EXTENSIONS, F, Int) \
  ISOGRID_CC_MIXED_SYRK(F, Int, Csyrk, "?syrk", cuComplex) \
  ISOGRID_CC_MIXED_SYRK(F, Int, Cherk, "?herk", float)
#define ISOGRID_CC_BLAS_LEVEL_3(F, Int) \
  ISOGRID_CC_FOR_ALL(ISOGRID_CC_LEVEL_3_OF_ALL, F, Int) \
  ISOGRID_CC_FOR_COMPLEX(ISOGRID_CC_LEVEL_3_OF_COMPLEX, F, Int)
#define ISOGRID_CC_LEVEL_3_OF_ALL(F, Int, X, T, R) \
  F(X##symm, symm<"?symm">, cublasSideMode_t side, cublasFillMode_t fill, Int m, Int n, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c, Int ldc) \
  F(X##syrk, syrk<"?syrk">, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, const T* alpha, \
    const T* a, Int lda, const T* beta, T* c, Int ldc) \
  F(X##syr2k, syr2k<"?syr2k">, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c, Int ldc) \
  F(X##syrkx, syrkx<false>, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c, Int ldc) \
  F(X##trmm, trmm, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, \
    cublasDiagType_t diagonal, Int m, Int n, const T* alpha, const T* a, Int lda, const T* b, Int ldb, T* c, \
    Int ldc) \
  F(X##trsm, trsm, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, \
    cublasDiagType_t diagonal, Int m, Int n, const T* alpha, const T* a, Int lda, T* b, Int ldb)
#define ISOGRID_CC_LEVEL_3_OF_COMPLEX(F, Int, X, T, R) \
  F(X##hemm, symm<"?hemm">, cublasSideMode_t side, cublasFillMode_t fill, Int m, Int n, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const T* beta, T* c, Int ldc) \
  F(X##herk, syrk<"?herk">, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, const R* alpha, \
    const T* a, Int lda, const R* beta, T* c, Int ldc) \
  F(X##her2k, syr2k<"?her2k">, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const R* beta, T* c, Int ldc) \
  F(X##herkx, syrkx<true>, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, const T* alpha, \
    const T* a, Int lda, const T* b, Int ldb, const R* beta, T* c, Int ldc)
#define ISOGRID_CC_EXTENSIONS(F, Int, X, T, R) \
  F(X##trsmBatched, trsm_batched, cublasSideMode_t side, cublasFillMode_t fill, cublasOperation_t op, \
    cublasDiagType_t diagonal, Int m, Int n, const T* alpha, const T* const a[], Int lda, T* const b[], \
    Int ldb, Int count) \
  F(X##geam, geam, cublasOperation_t op_a, cublasOperation_t op_b, Int m, Int n, const T* alpha, const T* a, \
    Int lda, const T* beta, const T* b, Int ldb, T* c, Int ldc) \
  F(X##dgmm, dgmm, cublasSideMode_t side, Int m, Int n, const T* a, Int lda, const T* x, Int incx, T* c, \
    Int ldc)
#define ISOGRID_CC_MIXED_SYRK(F, Int, name, in_blas, T) \
  F(name##Ex, syrk_mixed<in_blas>, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, \
    const T* alpha, const void* a, cudaDataType a_type, Int lda, const T* beta, void* c, \
    cudaDataType c_type, Int ldc) \
  F(name##3mEx, syrk_mixed<in_blas>, cublasFillMode_t fill, cublasOperation_t op, Int n, Int k, \
    const T* alpha, const void* a, cudaDataType a_type, Int lda, const T* beta, void* c, \
    cudaDataType c_type, Int ldc)

// What LAPACK does.
#define ISOGRID_CC_BLAS_FACTORIZATIONS(F, Int) \
  ISOGRID_CC_FOR_ALL(ISOGRID_CC_FACTORIZATIONS, F, Int)
#define ISOGRID_CC_FACTORIZATIONS(F, Int, X, T, R) \
  F(X##getrfBatched, getrf, Int n, T* const a[], Int lda, int* pivots, int* infos, Int count) \
  F(X##getrsBatched, getrs, cublasOperation_t op, Int n, Int columns, const T* const a[], Int lda, \
    const int* pivots, T* const b[], Int ldb, int* info, Int count) \
  F(X##getriBatched, getri, Int n, const T* const a[], Int lda, const int* pivots, T* const c[], Int ldc, \
    int* infos, Int count) \
  F(X##matinvBatched, matinv, Int n, const T* const a[], Int lda, T* const c[], Int ldc, int* infos, \
    Int count) \
  F(X##geqrfBatched, geqrf, Int m, Int n, T* const a[], Int lda, T* const tau[], int* info, Int count) \
  F(X##gelsBatched, gels, cublasOperation_t op, Int m, Int n, Int columns, T* const a[], Int lda, \
    T* const c[], Int ldc, int* info, int* infos, Int count) \
  F(X##tpttr, tpttr, cublasFillMode_t fill, Int n, const T* packed, T* a, Int lda) \
  F(X##trttp, trttp, cublasFillMode_t fill, Int n, const T* a, Int lda, T* packed)
// clang-format on
