#pragma once

// Streams, events and host callbacks.

#include "errors.h"

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void* data);
typedef void (*cudaHostFn_t)(void* data);

#define cudaStreamLegacy ((cudaStream_t)0x1)
#define cudaStreamPerThread ((cudaStream_t)0x2)
#define cudaStreamDefault 0x00
#define cudaStreamNonBlocking 0x01

#define cudaEventDefault 0x00
#define cudaEventBlockingSync 0x01
#define cudaEventDisableTiming 0x02
#define cudaEventInterprocess 0x04
#define cudaEventRecordDefault 0x00
#define cudaEventRecordExternal 0x01
#define cudaEventWaitDefault 0x00
#define cudaEventWaitExternal 0x01

ISOGRID_CC_CALL(cudaStreamCreate, cudaStream_t* stream);
ISOGRID_CC_CALL(cudaStreamCreateWithFlags, cudaStream_t* stream, unsigned flags);
ISOGRID_CC_CALL(cudaStreamCreateWithPriority, cudaStream_t* stream, unsigned flags, int priority);
ISOGRID_CC_CALL(cudaStreamDestroy, cudaStream_t stream);
ISOGRID_CC_CALL(cudaStreamGetFlags, cudaStream_t stream, unsigned* flags);
ISOGRID_CC_CALL(cudaStreamGetPriority, cudaStream_t stream, int* priority);
ISOGRID_CC_CALL(cudaStreamGetId, cudaStream_t stream, unsigned long long* id);
ISOGRID_CC_CALL(cudaStreamGetDevice, cudaStream_t stream, int* device);
ISOGRID_CC_CALL(cudaStreamCopyAttributes, cudaStream_t to, cudaStream_t from);
ISOGRID_CC_CALL(cudaDeviceGetStreamPriorityRange, int* least, int* greatest);
ISOGRID_CC_CALL(cudaStreamSynchronize, cudaStream_t stream);
ISOGRID_CC_CALL(cudaStreamQuery, cudaStream_t stream);
ISOGRID_CC_CALL(cudaStreamWaitEvent, cudaStream_t stream, cudaEvent_t event, unsigned flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaStreamAddCallback, cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                unsigned flags);
ISOGRID_CC_CALL(cudaLaunchHostFunc, cudaStream_t stream, cudaHostFn_t function, void* data);

ISOGRID_CC_CALL(cudaEventCreate, cudaEvent_t* event);
ISOGRID_CC_CALL(cudaEventCreateWithFlags, cudaEvent_t* event, unsigned flags);
ISOGRID_CC_CALL(cudaEventDestroy, cudaEvent_t event);
ISOGRID_CC_CALL(cudaEventRecord, cudaEvent_t event, cudaStream_t stream ISOGRID_CC_OR(nullptr));
ISOGRID_CC_CALL(cudaEventRecordWithFlags, cudaEvent_t event, cudaStream_t stream ISOGRID_CC_OR(nullptr),
                unsigned flags ISOGRID_CC_OR(0));
ISOGRID_CC_CALL(cudaEventSynchronize, cudaEvent_t event);
ISOGRID_CC_CALL(cudaEventQuery, cudaEvent_t event);
ISOGRID_CC_CALL(cudaEventElapsedTime, float* milliseconds, cudaEvent_t start, cudaEvent_t end);
