#pragma once

#include "libraries/blas/calls.hpp"

namespace isogrid::cc::blas {

/// Refuses types that cuBLAS does not multiply in this way. Gives the type of alpha and beta.
cudaDataType scale_type_of(const Call& call, cublasComputeType_t compute, cudaDataType a, cudaDataType b,
                           cudaDataType c);

/// C = alpha op(A) op(B) + beta C, in the arithmetic for C's type. The caller has named the operands.
void multiply_matrices(char op_a, char op_b, Number alpha, const Matrix& a, const Matrix& b, Number beta,
                       const Matrix& c);

}  // namespace isogrid::cc::blas
