#ifndef CURAND_H_
#define CURAND_H_

// cuRAND's host API, for XORWOW and Philox. Programs test the guard, so it keeps CUDA's name.

#include "cuda_runtime.h"

#define CURANDAPI
#define CURAND_VER_MAJOR 10
#define CURAND_VER_MINOR 4
#define CURAND_VER_PATCH 0
#define CURAND_VER_BUILD 0
#define CURAND_VERSION (CURAND_VER_MAJOR * 1000 + CURAND_VER_MINOR * 100 + CURAND_VER_PATCH)

// clang-format off
enum curandStatus {
  CURAND_STATUS_SUCCESS, CURAND_STATUS_VERSION_MISMATCH = 100, CURAND_STATUS_NOT_INITIALIZED,
  CURAND_STATUS_ALLOCATION_FAILED, CURAND_STATUS_TYPE_ERROR, CURAND_STATUS_OUT_OF_RANGE,
  CURAND_STATUS_LENGTH_NOT_MULTIPLE, CURAND_STATUS_DOUBLE_PRECISION_REQUIRED,
  CURAND_STATUS_LAUNCH_FAILURE = 201, CURAND_STATUS_PREEXISTING_FAILURE,
  CURAND_STATUS_INITIALIZATION_FAILED, CURAND_STATUS_ARCH_MISMATCH, CURAND_STATUS_INTERNAL_ERROR = 999
};
enum curandRngType {
  CURAND_RNG_TEST, CURAND_RNG_PSEUDO_DEFAULT = 100, CURAND_RNG_PSEUDO_XORWOW,
  CURAND_RNG_PSEUDO_MRG32K3A = 121, CURAND_RNG_PSEUDO_MTGP32 = 141, CURAND_RNG_PSEUDO_MT19937,
  CURAND_RNG_PSEUDO_PHILOX4_32_10 = 161, CURAND_RNG_QUASI_DEFAULT = 200, CURAND_RNG_QUASI_SOBOL32,
  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SOBOL64, CURAND_RNG_QUASI_SCRAMBLED_SOBOL64
};
enum curandOrdering {
  CURAND_ORDERING_PSEUDO_BEST = 100, CURAND_ORDERING_PSEUDO_DEFAULT, CURAND_ORDERING_PSEUDO_SEEDED,
  CURAND_ORDERING_PSEUDO_LEGACY, CURAND_ORDERING_PSEUDO_DYNAMIC, CURAND_ORDERING_QUASI_DEFAULT = 201
};
enum curandDirectionVectorSet {
  CURAND_DIRECTION_VECTORS_32_JOEKUO6 = 101, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6,
  CURAND_DIRECTION_VECTORS_64_JOEKUO6, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6
};
// clang-format on

typedef enum curandStatus curandStatus_t;
typedef enum curandRngType curandRngType_t;
typedef enum curandOrdering curandOrdering_t;
typedef enum curandDirectionVectorSet curandDirectionVectorSet_t;
typedef struct curandGenerator_st* curandGenerator_t;
typedef unsigned curandDirectionVectors32_t[32];
typedef unsigned long long curandDirectionVectors64_t[64];

#define ISOGRID_CC_CURAND(name, ...) ISOGRID_CC_RETURNING(curandStatus_t, curand##name, __VA_ARGS__)

ISOGRID_CC_CURAND(GetVersion, int* version);
ISOGRID_CC_CURAND(GetProperty, libraryPropertyType property, int* value);
ISOGRID_CC_CURAND(CreateGenerator, curandGenerator_t* generator, curandRngType_t type);
ISOGRID_CC_CURAND(CreateGeneratorHost, curandGenerator_t* generator, curandRngType_t type);
ISOGRID_CC_CURAND(DestroyGenerator, curandGenerator_t generator);
ISOGRID_CC_CURAND(SetStream, curandGenerator_t generator, cudaStream_t stream);
ISOGRID_CC_CURAND(SetPseudoRandomGeneratorSeed, curandGenerator_t generator, unsigned long long seed);
ISOGRID_CC_CURAND(SetGeneratorOffset, curandGenerator_t generator, unsigned long long offset);
ISOGRID_CC_CURAND(SetGeneratorOrdering, curandGenerator_t generator, curandOrdering_t ordering);
ISOGRID_CC_CURAND(SetQuasiRandomGeneratorDimensions, curandGenerator_t generator, unsigned dimensions);
ISOGRID_CC_CURAND(GenerateSeeds, curandGenerator_t generator);
ISOGRID_CC_CURAND(Generate, curandGenerator_t generator, unsigned* to, size_t count);
ISOGRID_CC_CURAND(GenerateLongLong, curandGenerator_t generator, unsigned long long* to, size_t count);
ISOGRID_CC_CURAND(GenerateUniform, curandGenerator_t generator, float* to, size_t count);
ISOGRID_CC_CURAND(GenerateUniformDouble, curandGenerator_t generator, double* to, size_t count);
ISOGRID_CC_CURAND(GenerateNormal, curandGenerator_t generator, float* to, size_t count, float mean,
                  float deviation);
ISOGRID_CC_CURAND(GenerateNormalDouble, curandGenerator_t generator, double* to, size_t count, double mean,
                  double deviation);
ISOGRID_CC_CURAND(GenerateLogNormal, curandGenerator_t generator, float* to, size_t count, float mean,
                  float deviation);
ISOGRID_CC_CURAND(GenerateLogNormalDouble, curandGenerator_t generator, double* to, size_t count, double mean,
                  double deviation);
ISOGRID_CC_CURAND(GeneratePoisson, curandGenerator_t generator, unsigned* to, size_t count, double lambda);

#undef ISOGRID_CC_CURAND

ISOGRID_CC_REFUSED_CALLS("cuRAND's quasirandom generators", curandGetDirectionVectors32,
                         curandGetDirectionVectors64, curandGetScrambleConstants32,
                         curandGetScrambleConstants64);
ISOGRID_CC_REFUSED_CALLS("cuRAND's tables of distributions", curandCreatePoissonDistribution,
                         curandDestroyDistribution, curandGeneratePoissonMethod, curandGenerateBinomial,
                         curandGenerateBinomialMethod);
ISOGRID_CC_REFUSED_TYPES("cuRAND's tables of distributions", curandDiscreteDistribution_t, curandMethod_t);

#endif
