#ifndef __NVRTC_H__
#define __NVRTC_H__

// NVRTC, on isogrid-cc. Its PTX and its cubins are modules for the emulated device.

#include <stdlib.h>

#include "isogrid_cc/runtime/declare.h"

// clang-format off
typedef enum {
  NVRTC_SUCCESS, NVRTC_ERROR_OUT_OF_MEMORY, NVRTC_ERROR_PROGRAM_CREATION_FAILURE, NVRTC_ERROR_INVALID_INPUT,
  NVRTC_ERROR_INVALID_PROGRAM, NVRTC_ERROR_INVALID_OPTION, NVRTC_ERROR_COMPILATION,
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE, NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
  NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION, NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
  NVRTC_ERROR_INTERNAL_ERROR, NVRTC_ERROR_TIME_FILE_WRITE_FAILED, NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED,
  NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED, NVRTC_ERROR_PCH_CREATE, NVRTC_ERROR_CANCELLED,
  NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED
} nvrtcResult;
// clang-format on

typedef struct _nvrtcProgram* nvrtcProgram;

#define ISOGRID_CC_NVRTC(name, ...) ISOGRID_CC_RETURNING(nvrtcResult, name, __VA_ARGS__)

ISOGRID_CC_RETURNING(const char*, nvrtcGetErrorString, nvrtcResult result);
ISOGRID_CC_NVRTC(nvrtcVersion, int* major, int* minor);
ISOGRID_CC_NVRTC(nvrtcGetNumSupportedArchs, int* count);
ISOGRID_CC_NVRTC(nvrtcGetSupportedArchs, int* architectures);

ISOGRID_CC_NVRTC(nvrtcCreateProgram, nvrtcProgram* program, const char* source, const char* name,
                 int header_count, const char* const* headers, const char* const* header_names);
ISOGRID_CC_NVRTC(nvrtcDestroyProgram, nvrtcProgram* program);
ISOGRID_CC_NVRTC(nvrtcAddNameExpression, nvrtcProgram program, const char* expression);
ISOGRID_CC_NVRTC(nvrtcCompileProgram, nvrtcProgram program, int option_count, const char* const* options);

ISOGRID_CC_NVRTC(nvrtcGetProgramLogSize, nvrtcProgram program, size_t* bytes);
ISOGRID_CC_NVRTC(nvrtcGetProgramLog, nvrtcProgram program, char* log);
ISOGRID_CC_NVRTC(nvrtcGetPTXSize, nvrtcProgram program, size_t* bytes);
ISOGRID_CC_NVRTC(nvrtcGetPTX, nvrtcProgram program, char* image);
ISOGRID_CC_NVRTC(nvrtcGetCUBINSize, nvrtcProgram program, size_t* bytes);
ISOGRID_CC_NVRTC(nvrtcGetCUBIN, nvrtcProgram program, char* image);
ISOGRID_CC_NVRTC(nvrtcGetLoweredName, nvrtcProgram program, const char* expression, const char** name);

#undef ISOGRID_CC_NVRTC

ISOGRID_CC_REFUSED_CALLS("NVIDIA's intermediate code", nvrtcGetLTOIRSize, nvrtcGetLTOIR, nvrtcGetOptiXIRSize,
                         nvrtcGetOptiXIR);
ISOGRID_CC_REFUSED_CALLS("precompiled headers", nvrtcGetPCHHeapSize, nvrtcSetPCHHeapSize,
                         nvrtcGetPCHCreateStatus, nvrtcGetPCHHeapSizeRequired);
ISOGRID_CC_REFUSED_CALLS("canceling a compilation", nvrtcSetFlowCallback);

#if defined(__cplusplus) && defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>

#include <cstdlib>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info& type, std::string* name) {
  char* const demangled = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
  if (demangled == nullptr) return NVRTC_ERROR_INTERNAL_ERROR;
  *name = demangled;
  std::free(demangled);
  return NVRTC_SUCCESS;
}

template <class T>
nvrtcResult nvrtcGetTypeName(std::string* name) {
  return nvrtcGetTypeName(typeid(T), name);
}
#endif

#endif
