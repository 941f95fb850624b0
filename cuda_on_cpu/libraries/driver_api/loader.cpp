// libcuda.so.1, for programs that load the driver by its name and ask it for its functions, as CCCL does.

#include "cuda.h"

extern "C" {

CUresult get_function(const char* name, void** function, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult* found) __asm__("cuGetProcAddress_v2");
CUresult get_function(const char* name, void** function, int version, cuuint64_t flags,
                      CUdriverProcAddressQueryResult* found) {
  return cuGetProcAddress(name, function, version, flags, found);
}

}  // extern "C"
