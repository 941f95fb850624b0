#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include "cublas_v2.h"
#include "isogrid_cc/libraries/blas_xt.h"

#endif
