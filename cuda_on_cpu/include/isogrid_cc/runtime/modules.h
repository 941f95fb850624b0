#pragma once

// Kernels that are loaded as the program runs, and the runtime's door to the driver API.

#include "launches.h"

/// Either handle is the address of a kernel, so every call that takes one of those takes them.
typedef struct CUfunc_st* cudaFunction_t;
typedef struct CUkern_st* cudaKernel_t;
typedef struct CUlib_st* cudaLibrary_t;

// clang-format off
enum cudaJitOption {
  cudaJitMaxRegisters, cudaJitThreadsPerBlock, cudaJitWallTime, cudaJitInfoLogBuffer,
  cudaJitInfoLogBufferSizeBytes, cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes,
  cudaJitOptimizationLevel, cudaJitFallbackStrategy = 10, cudaJitGenerateDebugInfo, cudaJitLogVerbose,
  cudaJitGenerateLineInfo, cudaJitCacheMode, cudaJitPositionIndependentCode = 30, cudaJitMinCtaPerSm,
  cudaJitMaxThreadsPerBlock, cudaJitOverrideDirectiveValues
};
enum cudaJit_CacheMode { cudaJitCacheOptionNone, cudaJitCacheOptionCG, cudaJitCacheOptionCA };
enum cudaJit_Fallback { cudaPreferPtx, cudaPreferBinary };
enum cudaLibraryOption { cudaLibraryHostUniversalFunctionAndDataTable, cudaLibraryBinaryIsPreserved };
enum cudaGetDriverEntryPointFlags {
  cudaEnableDefault, cudaEnableLegacyStream, cudaEnablePerThreadDefaultStream
};
enum cudaDriverEntryPointQueryResult {
  cudaDriverEntryPointSuccess, cudaDriverEntryPointSymbolNotFound, cudaDriverEntryPointVersionNotSufficent
};
// clang-format on

#define ISOGRID_CC_LOAD(name, source)                                                                       \
  ISOGRID_CC_CALL(name, cudaLibrary_t* library, source, enum cudaJitOption* jit_options, void** jit_values, \
                  unsigned jit_count, enum cudaLibraryOption* options, void** values, unsigned count)

ISOGRID_CC_LOAD(cudaLibraryLoadData, const void* image);
ISOGRID_CC_LOAD(cudaLibraryLoadFromFile, const char* path);

#undef ISOGRID_CC_LOAD

ISOGRID_CC_CALL(cudaLibraryUnload, cudaLibrary_t library);
ISOGRID_CC_CALL(cudaLibraryGetKernel, cudaKernel_t* kernel, cudaLibrary_t library, const char* name);
ISOGRID_CC_CALL(cudaLibraryGetKernelCount, unsigned* count, cudaLibrary_t library);
ISOGRID_CC_CALL(cudaLibraryEnumerateKernels, cudaKernel_t* kernels, unsigned count, cudaLibrary_t library);
ISOGRID_CC_CALL(cudaLibraryGetGlobal, void** address, size_t* bytes, cudaLibrary_t library, const char* name);
ISOGRID_CC_CALL(cudaLibraryGetManaged, void** address, size_t* bytes, cudaLibrary_t library,
                const char* name);

ISOGRID_CC_CALL(cudaGetKernel, cudaKernel_t* kernel, const void* address);
ISOGRID_CC_CALL(cudaGetFuncBySymbol, cudaFunction_t* function, const void* address);
ISOGRID_CC_CALL(cudaKernelSetAttributeForDevice, cudaKernel_t kernel, enum cudaFuncAttribute attribute,
                int value, int device);

ISOGRID_CC_CALL(cudaGetDriverEntryPoint, const char* name, void** function, unsigned long long flags,
                enum cudaDriverEntryPointQueryResult* found ISOGRID_CC_OR(nullptr));
ISOGRID_CC_CALL(cudaGetDriverEntryPointByVersion, const char* name, void** function, unsigned version,
                unsigned long long flags, enum cudaDriverEntryPointQueryResult* found ISOGRID_CC_OR(nullptr));
