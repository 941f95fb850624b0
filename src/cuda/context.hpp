#pragma once

#include <cuda.h>

#include <cstdint>
#include <memory>
#include <optional>

namespace isogrid::detail {

/// One life of a CUDA context. `cudaDeviceReset` ends it, with its streams, events, and pinned and managed
/// memory. The next life has the same handle, and only the id tells the two apart.
struct Context {
  CUcontext handle;
  unsigned long long id;
  int device;

  /// The one that the CUDA runtime uses on that GPU. Starts it if need be.
  static Context primary(int device);
  /// The calling thread's, or else the primary one of its GPU, which then becomes the thread's.
  static Context current();
  /// For a stream that is not a default one.
  static Context of(CUstream stream);

  /// The life that the handle has now, if any.
  std::optional<Context> present_life() const noexcept;
  bool alive() const noexcept;
};

/// The GPU that the calling thread has chosen: that of its context, or else the first.
int current_device();

/// Makes a context current for a scope, and then puts the caller's back.
///
/// While any thread captures a graph, CUDA by default lets no thread allocate, free or wait, and spoils the
/// graph if one tries. This also lifts that rule.
class ContextScope {
 public:
  explicit ContextScope(const Context& context);
  ContextScope(const ContextScope&) = delete;
  ContextScope& operator=(const ContextScope&) = delete;
  ~ContextScope();

 private:
  CUstreamCaptureMode callers_mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

/// A stream, with the context that it is in now. Its members need that context to be current.
struct Stream {
  Context context;
  CUstream handle;

  /// Whether the handle stands for a stream of whichever context is current.
  static bool is_default(CUstream handle) {
    return handle == nullptr || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD;
  }

  bool capturing() const;

  /// Unlike a handle, an id is never used again, and each thread's default stream has its own. Asking for it
  /// spoils a capture.
  std::uint64_t id() const;

  /// Keeps `held` until the graph that is being captured is gone, with its instances and their replays. It is
  /// dropped on a thread that must not call CUDA. Throws DeviceError if the capture has failed.
  void keep_with_graph(std::shared_ptr<void> held) const;
};

}  // namespace isogrid::detail
