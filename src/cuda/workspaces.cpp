#include "cuda/workspaces.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <mutex>

#include "cuda/event.hpp"

namespace isogrid::detail {

namespace {

class WorkspacePool : public std::enable_shared_from_this<WorkspacePool> {
 public:
  explicit WorkspacePool(const Context& context) : context_{context} {}

  /// The pool of an earlier life of the context goes here, and with it that life's scratch.
  static std::shared_ptr<WorkspacePool> of(const Context& context) {
    static std::mutex mutex;
    static auto& pools = *new std::map<CUcontext, std::shared_ptr<WorkspacePool>>;
    const std::scoped_lock lock{mutex};
    std::shared_ptr<WorkspacePool>& pool = pools[context.handle];
    if (!pool || pool->context_.id != context.id) pool = std::make_shared<WorkspacePool>(context);
    return pool;
  }

  std::shared_ptr<Workspace> claim(const Stream& stream) {
    if (stream.capturing()) return of_graphs_;
    const std::uint64_t id = stream.id();
    const std::scoped_lock lock{mutex_};
    auto entry = std::ranges::find(entries_, id, &Entry::stream_id);
    if (entry == entries_.end()) entry = std::ranges::find_if(entries_, &Entry::idle);
    if (entry == entries_.end()) entry = entries_.emplace(entries_.end(), context_);
    entry->stream_id = id;
    ++entry->claims;
    return {entry->workspace.get(), [self = shared_from_this(), entry, stream](Workspace*) noexcept {
              self->give_back(*entry, stream);
            }};
  }

  std::optional<OverflowReport> take_overflow_report(std::uint64_t stream_id) {
    const std::scoped_lock lock{mutex_};
    if (const auto entry = std::ranges::find(entries_, stream_id, &Entry::stream_id); entry != entries_.end())
      if (const auto report = entry->workspace->take_overflow_report()) return report;
    return of_graphs_->take_overflow_report();
  }

 private:
  struct Entry {
    explicit Entry(const Context& context) : last_use{context, Timing::off} {}

    /// A report stays with the stream that it is meant for.
    bool idle() const { return claims == 0 && last_use.ready() && !workspace->has_overflow_report(); }

    std::shared_ptr<Workspace> workspace = std::make_shared<Workspace>();
    CudaEvent last_use;
    std::uint64_t stream_id = 0;
    int claims = 0;
  };

  void give_back(Entry& entry, const Stream& stream) noexcept {
    if (!context_.alive()) return;
    try {
      const ContextScope scope{context_};
      const std::scoped_lock lock{mutex_};
      if (entry.claims == 1) entry.last_use.record(stream);
      --entry.claims;
    } catch (...) {  // NOLINT(bugprone-empty-catch): the GPU has failed, and the workspace stays claimed
    }
  }

  Context context_;
  std::mutex mutex_;
  std::list<Entry> entries_;
  std::shared_ptr<Workspace> of_graphs_ = std::make_shared<Workspace>();
};

}  // namespace

std::shared_ptr<Workspace> claim_workspace(const Stream& stream) {
  return WorkspacePool::of(stream.context)->claim(stream);
}

std::optional<OverflowReport> take_overflow_report(const Context& context, std::uint64_t stream_id) {
  if (!context.alive()) return std::nullopt;
  return WorkspacePool::of(context)->take_overflow_report(stream_id);
}

}  // namespace isogrid::detail
