#pragma once

#include "isogrid/core/standard.hpp"

#ifndef __CUDACC_RTC__
#include <stdexcept>

namespace isogrid {

/// The base of all that the library throws. The message names the call, the values and the fix. A call that
/// is refused has written nothing.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Extents, a pitch, a box or an index that is out of range, or that does not fit another.
class ShapeError : public Error {
 public:
  using Error::Error;
};

/// A parameter that makes no sense, such as a deviation of zero.
class ValueError : public Error {
 public:
  using Error::Error;
};

/// A step of a `Pipeline` cannot take the values that it gets, or an argument is of the wrong kind.
class TypeError : public Error {
 public:
  using Error::Error;
};

/// Memory that the executor cannot reach, or an output that overlaps its input.
class SpaceError : public Error {
 public:
  using Error::Error;
};

/// An access to a `Mirrored` that cannot be given now.
class AccessError : public Error {
 public:
  using Error::Error;
};

/// A launch that the executor cannot make or finish.
class LaunchError : public Error {
 public:
  using Error::Error;
};

/// No usable processor, or a failure that the CUDA runtime reported.
class DeviceError : public Error {
 public:
  using Error::Error;
};

class OutOfMemory : public Error {
 public:
  using Error::Error;
};

}  // namespace isogrid
#endif

// Refuses a call made from ISOGRID_HD code. The host evaluates `throwing_call`. A GPU cannot throw, so it
// prints `text` and stops the kernel; the next sync reports that.
#ifdef __CUDA_ARCH__
#define ISOGRID_REFUSE(text, throwing_call) (printf("isogrid: %s\n", text), __trap())
#else
#define ISOGRID_REFUSE(text, throwing_call) throwing_call
#endif
