#include "engine/block.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "engine/describe.hpp"
#include "engine/poison.hpp"
#include "engine/watcher.hpp"
#include "isogrid/core/error.hpp"

namespace isogrid::detail::engine {
namespace {

/// After this many atomics that changed nothing, a thread is taken to spin.
constexpr int polls_of_a_spin = 32;

/// A lane that polls may only be slow, so its warp gives it this many turns to catch up.
constexpr int turns_to_catch_up = 8;

/// Reads as NaN or -1, so that a kernel that counts on zeroed shared memory goes wrong at once.
constexpr std::byte unchecked_poison{0xFF};

void make(Switch wanted) {
  if (wanted.from != wanted.to) switch_context(*wanted.from, *wanted.to);
}

[[gnu::always_inline]] inline Switch switch_at_barrier(Site site) {
  Lane* const lane = running.lane;
  return lane != nullptr && lane->next != nullptr ? pass_on(*lane, site)
                                                  : running.block->arrive_at_barrier(site);
}

// These two are apart, so that an unchecked wait still ends in a jump.
[[gnu::noinline]] void wait_at_watched_barrier(Site site, const void* return_address) {
  void* const thread = watcher->leave_for_barrier(site, return_address);
  const Switch wanted = switch_at_barrier(site);
  if (running.lane != nullptr && running.lane->next != nullptr) {
    const auto* const frames = static_cast<const std::byte*>(running.lane->next->context.stack_pointer);
    __builtin_prefetch(frames);
    __builtin_prefetch(frames + 64);
  }
#ifdef ISOGRID_HAS_JUMP
  // A call that does not return here would have all later returns mispredicted.
  contexts_suit_jump && !sanitized ? jump(wanted.from, wanted.to) : make(wanted);
#else
  make(wanted);
#endif
  if (thread != nullptr) watcher->come_back_from_barrier(thread);
}

[[gnu::noinline]] void wait_in_watched_warp(const WarpCall& call, Site site, const void* return_address) {
  const Away away{Wait::warp, site, &call, return_address};
  running.block->wait_in_warp(call, site);
}

}  // namespace

__thread Running running{};

void barrier(Site site) noexcept {
  if (watcher != nullptr) [[unlikely]]
    wait_at_watched_barrier(site, __builtin_return_address(0));
  else
    make(switch_at_barrier(site));
}

Switch arrive_at_barrier(Site site) noexcept {
  if (running.may_jump) [[likely]]
    return running.block->arrive_at_barrier(site);
  barrier(site);
  return {&running.lane->context, &running.lane->context};
}

void warp_call(const WarpCall& call, Site site) noexcept {
  if (watcher != nullptr) [[unlikely]]
    wait_in_watched_warp(call, site, __builtin_return_address(0));
  else
    running.block->wait_in_warp(call, site);
}

void poll() noexcept {
  if (running.block != nullptr) running.block->poll();
}

Block::Block(const Launch& launch, const Schedule& schedule, BlockSource& source)
    : launch_(launch),
      schedule_(schedule),
      source_(source),
      pool_(FiberPool::of_this_thread()),
      shared_(launch.grid.dynamic_shared_bytes),
      row_{{launch.grid.blocks, launch.grid.threads, {}, {}, shared_.data()}, 0},
      thread_count_(static_cast<int>(launch.grid.threads.count())),
      lanes_(thread_count_),
      thread_idx_(thread_count_),
      order_(lanes_.size()),
      warps_(divide_up(lanes_.size(), warp_size)) {
  std::iota(order_.begin(), order_.end(), 0);
  for (const int rank : order_) {
    locate(rank, launch.grid.threads, thread_idx_[rank]);
    Lane& lane = lanes_[rank];
    lane.rank = static_cast<std::int16_t>(rank);
    lane.x = static_cast<std::uint16_t>(thread_idx_[rank].x);
    lane.y = static_cast<std::uint16_t>(thread_idx_[rank].y);
    lane.z = static_cast<std::uint8_t>(thread_idx_[rank].z);
  }
  if (schedule.order == ThreadOrder::reversed) std::ranges::reverse(order_);
  pollers_.reserve(lanes_.size());
  if (watcher != nullptr) watcher->allow(&row_, sizeof row_);
}

Block::~Block() {
  if (live_lanes_ > 0) pool_.abandon(launch_context_);
}

inline void Block::locate_block(Index rank) {
  const Dim3 &grid = launch_.grid.blocks, &shape = schedule_.clusters.shape;
  Dim3& at = row_.first.block_idx;
  if (schedule_.clusters.window.empty()) {
    locate(rank, grid, at);
    return;
  }
  Dim3 cluster;
  rank_in_cluster_ = rank % shape.count();
  locate(rank / shape.count(), {grid.x / shape.x, grid.y / shape.y, grid.z / shape.z}, cluster);
  locate(rank_in_cluster_, shape, at);
  at = {cluster.x * shape.x + at.x, cluster.y * shape.y + at.y, cluster.z * shape.z + at.z};
}

void Block::begin() {
  locate_block(source_.take());
  started_ = 0;
  polls_.clear();
  named_barriers_.clear();
  if (schedule_.order == ThreadOrder::shuffled) source_.random().shuffle(std::span{order_});
  if (schedule_.poison_shared) poison_shared_memory();
}

void Block::poison_shared_memory() {
  const auto poison = [](std::span<std::byte> piece) {
    if (watcher != nullptr)
      fill_with_poison(piece);
    else
      std::ranges::fill(piece, unchecked_poison);
  };
  poison({shared_.data(), launch_.grid.dynamic_shared_bytes});
  std::ranges::for_each(launch_.block_memory, poison);
}

bool Block::resume() {
  restore_block_memory();
  const Running outer =
      std::exchange(running, {this, nullptr, Turn{}, contexts_suit_jump && !sanitized && watcher == nullptr});
  const Context& first = choose_next(release_pollers());
  if (!failure_) switch_context(launch_context_, first);
  running = outer;

  if (failure_) std::rethrow_exception(failure_);
  let_sleepers_give_up();
  if (live_lanes_ > 0 && pollers_.empty()) {
    if (watcher != nullptr) watcher->on_deadlock();
    throw LaunchError(describe_deadlock());
  }
  if (live_lanes_ > 0) save_block_memory();
  return live_lanes_ == 0;
}

/// Null unless the other blocks of a cluster may use the piece.
std::byte* Block::mirror_of(std::span<std::byte> piece) const {
  const std::span window = schedule_.clusters.window;
  const bool is_within = piece.data() >= window.data() && piece.data() < std::to_address(window.end());
  return is_within ? piece.data() + (rank_in_cluster_ + 1) * window.size() : nullptr;
}

void Block::save_block_memory() {
  for (const std::span<std::byte> piece : launch_.block_memory) {
    if (std::byte* const mirror = mirror_of(piece))
      std::memcpy(mirror, piece.data(), piece.size());
    else
      saved_memory_.insert(saved_memory_.end(), piece.begin(), piece.end());
  }
}

void Block::restore_block_memory() {
  if (saved_memory_.empty()) return;
  const std::byte* saved = saved_memory_.data();
  for (const std::span<std::byte> piece : launch_.block_memory) {
    const std::byte* const mirror = mirror_of(piece);
    std::memcpy(piece.data(), mirror != nullptr ? mirror : saved, piece.size());
    if (mirror == nullptr) saved += piece.size();
  }
  saved_memory_.clear();
}

// A stack also holds AddressSanitizer's red zones.
[[gnu::no_sanitize_address]] std::uint64_t Block::fingerprint() const {
  constexpr std::uint64_t fnv_prime = 0x100'0000'01B3;
  std::uint64_t hash = 0;
  for (const Lane& lane : lanes_) {
    if (lane.state == Lane::State::absent) continue;
    const StackInfo& stack = *lane.context.stack;
    const void* const top = static_cast<const std::byte*>(stack.bottom) + stack.bytes;
    for (const auto* word = static_cast<const std::uint32_t*>(lane.context.stack_pointer); word < top; ++word)
      hash = (hash ^ *word) * fnv_prime;
  }
  return hash;
}

Position Block::position() const { return {row_.first.block_idx, thread_idx_[running_rank()]}; }

std::span<const std::byte> Block::own_stack() const {
  const StackInfo& stack = running.lane != nullptr ? *running.lane->context.stack : *loop_stack_;
  return {static_cast<const std::byte*>(stack.bottom), stack.bytes};
}

inline int Block::running_rank() const {
  return running.lane != nullptr ? running.lane->rank : order_[started_ + static_cast<int>(running.turn)];
}

inline bool Block::has_threads_to_start() {
  if (started_ < thread_count_) return true;
  if (live_lanes_ > 0 || source_.some_block_spins || source_.empty()) return false;
  begin();
  return true;
}

/// The thread gets a row to itself.
[[gnu::always_inline]] inline void Block::run_watched_thread() {
  row_.count = 1;
  running.lane = nullptr;
  running.turn = Turn{};
  const std::unique_ptr<void, decltype([](void* thread) { watcher->end_thread(thread); })> thread{
      watcher->start_thread(row_.first.block_idx, order_[started_], own_stack())};
  launch_.run(launch_.body, row_);
}

// Inlined, so that no frame lies between the kernel and the switch.
[[gnu::always_inline]] inline const Context& Block::run_threads(Fiber& fiber) {
  Lane* queue = nullptr;
  try {
    while (queue == nullptr && has_threads_to_start()) {
      const Dim3& first = thread_idx_[order_[started_]];
      row_.first.thread_idx = first;
      row_.count = schedule_.order == ThreadOrder::forward ? launch_.grid.threads.x - first.x : 1;
      loop_stack_ = fiber.idle.stack;
      if (watcher != nullptr) [[unlikely]]
        run_watched_thread();
      else
        launch_.run(launch_.body, row_);
      if (Lane* const lane = running.lane) {
        lane->state = Lane::State::absent;
        --live_lanes_;
        ring_ = nullptr;
        queue = lane->next;
      } else {
        started_ += row_.count;
      }
    }
  } catch (...) {
    failure_ = std::current_exception();
  }
  pool_.give_back(fiber);
  return choose_next(queue);
}

void Block::fiber_main(Entry& entry) {
  finish_first_switch();
  auto& fiber = static_cast<Fiber&>(entry);
  for (;;) {
    const Context& next = running.block->run_threads(fiber);
#ifdef ISOGRID_HAS_JUMP
    if (contexts_suit_jump && !sanitized) [[likely]] {
      jump(&fiber.idle, &next);
      continue;
    }
#endif
    switch_context(fiber.idle, next);
  }
}

/// If the running thread has never waited, it leaves the loop here and keeps the loop's fiber.
inline Lane& Block::running_lane() {
  if (running.lane != nullptr) return *running.lane;
  Lane& lane = lanes_[running_rank()];
  started_ += static_cast<int>(running.turn) + 1;
  ++live_lanes_;
  launch_.run = launch_.run_if_threads_wait;
  ring_ = nullptr;
  lane.context.stack = loop_stack_;
  lane.next = nullptr;
  lane.state = Lane::State::active;
  return lane;
}

[[gnu::always_inline]] inline Switch Block::arrive_at_barrier(Site site) noexcept {
  Lane& lane = running_lane();
  lane.site = site;
  return {&lane.context, &choose_next(lane.next)};
}

void Block::wait_in_warp(const WarpCall& call, Site site) noexcept {
  Lane& lane = running_lane();
  lane.site = site;
  Lane* queue = lane.next;
  if ((call.mask & lane_bit(lane)) == 0) [[unlikely]] {
    failure_ = std::make_exception_ptr(LaunchError(describe_lane_outside_mask(
        launch_.call, {row_.first.block_idx, thread_idx_[lane.rank]}, lane, call)));
    queue = nullptr;
  } else {
    Warp& warp = warps_[lane.rank / warp_size];
    ring_ = nullptr;
    warp.arrive(lane, call);
    queue = warp.complete(call, all_lanes, queue);
  }
  make({&lane.context, &choose_next(queue)});
}

void Block::poll() {
  if (kept_turns_ > 0) return;
  polls_.resize(lanes_.size());
  if (++polls_[running_rank()] % polls_of_a_spin == 0) yield();
}

void Block::yield() {
  const Away away{Wait::spin};
  Lane& lane = running_lane();
  lane.state = Lane::State::polling;
  lane.site = {};
  ring_ = nullptr;
  pollers_.push_back(&lane);
  make({&lane.context, &choose_next(lane.next)});
}

bool Block::sleep(const Awaited& awaited, Site site) {
  const Away away{awaited.may_give_up ? Wait::spin : Wait::other, site};
  Lane& lane = running_lane();
  lane.site = site;
  ring_ = nullptr;
  sleepers_.push_back({&lane, &awaited});
  make({&lane.context, &choose_next(lane.next)});
  wakes_ += awaited.has_come() ? 1 : 0;
  return awaited.has_come();
}

NamedBarrier& Block::named_barrier(int name) {
  named_barriers_.resize(named_barriers);
  return named_barriers_[name];
}

Votes Block::vote(bool yes, Site site) {
  const int own = open_tally_;
  tallies_[own].yes += yes ? 1 : 0;
  ++tallies_[own].voters;
  barrier(site);
  if (open_tally_ == own) {
    open_tally_ = 1 - own;
    tallies_[open_tally_] = {};
  }
  return tallies_[own];
}

const Path*& Block::path() {
  paths_.resize(lanes_.size());
  return paths_[running_rank()];
}

std::uint32_t Block::converge(Site site) {
  const Away away{Wait::other};
  const Path* const own = path();
  Lane& lane = running_lane();
  lane.site = site;
  ring_ = nullptr;
  std::uint32_t group = 0;
  convergence_.arrive(lane, own, group);
  make({&lane.context, &choose_next(lane.next)});
  return group;
}

void Block::fail(std::exception_ptr failure) {
  failure_ = std::move(failure);
  switch_context(running_lane().context, launch_context_);
  std::terminate();
}

/// Makes the next thread the running one. With none to run, it is `resume` that goes on.
[[gnu::always_inline]] inline const Context& Block::choose_next(Lane* queue) {
  running.lane = queue;
  if (queue != nullptr) return queue->context;
  if (failure_) return launch_context_;
  if (started_ < thread_count_) return start_fiber();
  if (live_lanes_ == 0) return launch_context_;

  Lane* next = ring_;
  if (next == nullptr) next = complete_short_warps();
  if (next == nullptr && !sleepers_.empty()) next = wake_sleepers();
  if (next == nullptr) next = convergence_.has_waiters() ? release_convergers() : release_barrier();
  running.lane = next;
  return next != nullptr ? next->context : launch_context_;
}

inline const Context& Block::start_fiber() {
  try {
    return pool_.take(launch_context_).idle;
  } catch (...) {
    failure_ = std::current_exception();
    return launch_context_;
  }
}

/// Completes the warp operations that lack only lanes that have returned, or that the block does not have.
Lane* Block::complete_short_warps() {
  Lane* queue = nullptr;
  for (int warp = static_cast<int>(warps_.size()) - 1; warp >= 0; --warp) {
    if (!warps_[warp].has_waiters()) continue;
    std::uint32_t alive = 0;
    for (int rank = warp * warp_size; rank < std::min((warp + 1) * warp_size, thread_count_); ++rank) {
      if (lanes_[rank].state != Lane::State::absent) alive |= lane_bit(lanes_[rank]);
    }
    queue = warps_[warp].complete_all(alive, queue);
  }
  return Warp::complete_tiles(warps_, queue);
}

/// They go on in the order in which they fell asleep.
Lane* Block::wake_sleepers() {
  Lane* queue = nullptr;
  Lane** end = &queue;
  std::erase_if(sleepers_, [&](const Sleeper& sleeper) {
    if (!sleeper.awaited->has_come()) return false;
    *std::exchange(end, &sleeper.lane->next) = sleeper.lane;
    return true;
  });
  *end = nullptr;
  return queue;
}

void Block::let_sleepers_give_up() {
  std::erase_if(sleepers_, [&](const Sleeper& sleeper) {
    if (!sleeper.awaited->may_give_up) return false;
    sleeper.lane->state = Lane::State::polling;
    pollers_.push_back(sleeper.lane);
    return true;
  });
}

Lane* Block::release_convergers() {
  const auto is_awaited = [&](const Lane* poller) { return convergence_.waits_for(*poller); };
  if (std::ranges::any_of(pollers_, is_awaited) && ++patience_spent_ <= turns_to_catch_up)
    return release_pollers();
  patience_spent_ = 0;
  return convergence_.release(order_);
}

Lane* Block::release_pollers() {
  Lane* queue = nullptr;
  for (; !pollers_.empty(); pollers_.pop_back()) {
    Lane& lane = *pollers_.back();
    lane.state = Lane::State::active;
    lane.next = std::exchange(queue, &lane);
  }
  return queue;
}

/// Null if some thread is not at the barrier.
Lane* Block::release_barrier() {
  if (!pollers_.empty() || !sleepers_.empty() || std::ranges::any_of(warps_, &Warp::has_waiters))
    return nullptr;
  Lane* ring = nullptr;
  for (int position = thread_count_ - 1; position >= 0; --position) {
    Lane& lane = lanes_[order_[position]];
    if (lane.state != Lane::State::absent) lane.next = std::exchange(ring, &lane);
  }
  ring_ = ring;
  return ring;
}

std::string Block::describe_deadlock() const {
  return engine::describe_deadlock(launch_.call, row_.first.block_idx, lanes_, warps_);
}

}  // namespace isogrid::detail::engine
