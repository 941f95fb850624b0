#include "isogrid/executors/cuda.hpp"

#include <mutex>
#include <optional>

#include "core/text.hpp"
#include "cuda/allocation.hpp"
#include "cuda/copy.hpp"
#include "cuda/driver.hpp"
#include "cuda/errors.hpp"
#include "cuda/event.hpp"
#include "cuda/fill.hpp"
#include "cuda/workspaces.hpp"

namespace isogrid {

namespace detail {

namespace {

void refuse_for(const std::string& reason) {
  if (!reason.empty()) throw DeviceError{text("Cuda: no usable GPU: ", reason)};
}

Context context_of(CUstream stream) {
  refuse_for(driver().problem);
  if (Stream::is_default(stream)) {
    refuse_for(why_unusable(current_device()));
    return Context::current();
  }
  const Context context = Context::of(stream);
  refuse_for(why_unusable(context.device));
  return context;
}

/// A stream whose context is current for as long as this lives.
struct OpenStream : Stream {
  explicit OpenStream(const Stream& stream) : Stream{stream}, scope{context} {}

  ContextScope scope;
};

class CudaMarker final : public Marker {
 public:
  CudaMarker(const Stream& stream, Timing timing)
      : event{stream.context, timing},
        context_{stream.context},
        stream_id_{stream.capturing() ? 0 : stream.id()} {
    event.record(stream);
  }

  void sync() const override { event.sync(); }
  bool ready() const override { return event.ready(); }

  double seconds_since(const Marker& start) const override {
    return event.seconds_since(static_cast<const CudaMarker&>(start).event);
  }

  std::optional<OverflowReport> take_overflow_report() const override {
    return detail::take_overflow_report(context_, stream_id_);
  }

  const CudaEvent event;

 private:
  Context context_;
  std::uint64_t stream_id_;
};

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(std::optional<CUstream> callers)
      : first_context_{context_of(callers.value_or(nullptr))},
        handle_{callers.value_or(nullptr)},
        owns_stream_{!callers} {
    if (!owns_stream_) return;
    const ContextScope scope{first_context_};
    check(driver().cuStreamCreate(&handle_, CU_STREAM_NON_BLOCKING), "Cuda");
  }

  ~CudaBackend() override {
    if (!owns_stream_ || !first_context_.alive()) return;
    try {
      const OpenStream stream = open();
      own_workspace_.reset();
      if (!stream.capturing()) free_leftovers(stream);
    } catch (...) {  // NOLINT(bugprone-empty-catch): the GPU has failed, which its next user learns
    }
    driver().cuStreamDestroy(handle_);
  }

  std::string_view name() const override { return "cuda"; }
  Space space() const override { return Space::device; }
  int device() const override { return first_context_.device; }
  std::uint64_t context_id() const override { return context().id; }
  bool has_stream_per_thread() const override { return handle_ == CU_STREAM_PER_THREAD; }
  CUstream handle() const { return handle_; }

  /// A default stream is there again after a reset. Any other has gone.
  Context context() const {
    if (first_context_.alive()) return first_context_;
    if (Stream::is_default(handle_)) return Context::primary(device());
    throw DeviceError{text("Cuda: GPU ", device(),
                           " has been reset, which ended this executor's stream; make a new executor")};
  }

  std::shared_ptr<void> allocate(std::size_t bytes, Space space) override {
    return allocate_on(open(), bytes, space);
  }

  void* scratch_of_graph(std::size_t bytes) override { return allocate_for_graph(open(), bytes); }

  /// The end of a claim costs an event. A stream of our own can keep its claim, since we see it end.
  std::shared_ptr<Workspace> workspace() override {
    const OpenStream stream = open();
    if (!owns_stream_ || stream.capturing()) return claim_workspace(stream);
    const std::scoped_lock lock{mutex_};
    if (!own_workspace_) own_workspace_ = claim_workspace(stream);
    return own_workspace_;
  }

  std::optional<OverflowReport> take_overflow_report() override {
    const OpenStream stream = open();
    return detail::take_overflow_report(stream.context, stream.id());
  }

  void copy(const Rows& from, const Rows& to) override {
    const ProfilerRange range{"copy"};
    copy_on(open(), from, to);
  }

  void fill(const Rows& to, std::span<const std::byte> element) override {
    const ProfilerRange range{"fill"};
    fill_on(open(), to, element);
  }

  void sync() override {
    const OpenStream stream = open();
    if (stream.capturing())
      throw LaunchError{
          "sync: the stream is being captured into a graph, so nothing runs; wait after a replay"};
    check(driver().cuStreamSynchronize(handle_), "sync");
    free_leftovers(stream);
  }

  bool capturing() const override { return open().capturing(); }

  Space space_of(const void* address) const override {
    const ContextScope scope{context()};
    return location_of(address).space;
  }

  std::shared_ptr<Marker> record(Timing timing) override {
    return std::make_shared<CudaMarker>(open(), timing);
  }

  void wait(const Marker& marker) override {
    if (const auto* on_gpu = dynamic_cast<const CudaMarker*>(&marker))
      on_gpu->event.hold_back(open());
    else
      marker.sync();
  }

 private:
  OpenStream open() const { return OpenStream{{context(), handle_}}; }

  Context first_context_;
  CUstream handle_;
  bool owns_stream_;
  std::mutex mutex_;
  std::shared_ptr<Workspace> own_workspace_;
};

const CudaBackend& state_of(const Cuda& exec) { return static_cast<const CudaBackend&>(backend_of(exec)); }

}  // namespace

Cuda cuda_on(int device, CUstream_st* stream) {
  if (!driver().problem.empty() || !Stream::is_default(stream)) return Cuda{stream};
  const ContextScope scope{Context::primary(device)};
  return Cuda{stream};
}

DeviceScope::DeviceScope(const Cuda& exec) {
  check(driver().cuCtxPushCurrent(state_of(exec).context().handle), "Cuda");
}

DeviceScope::~DeviceScope() {
  CUcontext ours = nullptr;
  driver().cuCtxPopCurrent(&ours);
}

std::size_t shared_limit_of(const Cuda& exec) {
  return static_cast<std::size_t>(
      attribute_of(exec.device(), CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN));
}

}  // namespace detail

Cuda::Cuda() : Executor{std::make_shared<detail::CudaBackend>(std::nullopt)} {}

Cuda::Cuda(CUstream_st* stream) : Executor{std::make_shared<detail::CudaBackend>(stream)} {}

bool Cuda::available() {
  return detail::driver().problem.empty() && detail::why_unusable(detail::current_device()).empty();
}

CUstream_st* Cuda::stream() const { return detail::state_of(*this).handle(); }

int Cuda::device() const { return detail::state_of(*this).device(); }

}  // namespace isogrid
