#include "engine/block.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "engine/describe.hpp"
#include "isogrid/core/error.hpp"

namespace isogrid::detail::engine {
namespace {

/// After this many atomics that changed nothing, a thread is taken to spin.
constexpr int polls_of_a_spin = 32;

/// Reads as NaN or -1, so that a kernel that counts on zeroed shared memory goes wrong at once.
constexpr int poison = 0xFF;

}  // namespace

__thread Running running{};

void barrier(Site site) noexcept {
  Lane* const lane = running.lane;
  if (lane == nullptr || lane->next == nullptr) [[unlikely]] {
    running.block->wait_at_end_of_queue(site);
    return;
  }
  lane->site = site;
  running.lane = lane->next;
  switch_context(lane->context, lane->next->context);
}

void warp_call(const WarpCall& call, Site site) noexcept { running.block->wait_in_warp(call, site); }

void poll() noexcept {
  if (running.block != nullptr) running.block->poll();
}

Block::Block(const Launch& launch, const Schedule& schedule)
    : launch_(launch),
      schedule_(schedule),
      pool_(FiberPool::of_this_thread()),
      shared_(launch.grid.dynamic_shared_bytes),
      row_{{launch.grid.blocks, launch.grid.threads, {}, {}, shared_.data()}, 0},
      lanes_(launch.grid.threads.count()),
      order_(lanes_.size()),
      warps_(divide_up(lanes_.size(), warp_size)) {
  std::iota(order_.begin(), order_.end(), 0);
  for (const int rank : order_) lanes_[rank].rank = rank;
  if (schedule.order == ThreadOrder::reversed) std::ranges::reverse(order_);
  pollers_.reserve(lanes_.size());
}

Block::~Block() {
  if (live_lanes_ > 0) pool_.abandon(launch_context_);
}

void Block::begin(Dim3 block_idx, Random& random) {
  row_.first.block_idx = block_idx;
  started_ = 0;
  polls_.clear();
  if (schedule_.order == ThreadOrder::shuffled) random.shuffle(std::span{order_});
  if (schedule_.poison_shared) std::memset(shared_.data(), poison, launch_.grid.dynamic_shared_bytes);
}

bool Block::resume() {
  const Running outer = std::exchange(running, {this, nullptr, Turn{}});
  const Context& first = choose_next(release_pollers());
  if (!failure_) switch_context(launch_context_, first);
  running = outer;

  if (failure_) std::rethrow_exception(failure_);
  if (live_lanes_ > 0 && pollers_.empty()) throw LaunchError(describe_deadlock());
  return live_lanes_ == 0;
}

Position Block::position() const { return {row_.first.block_idx, thread_idx(running_rank())}; }

int Block::running_rank() const {
  return running.lane != nullptr ? running.lane->rank : order_[started_ + static_cast<int>(running.turn)];
}

// Inlined, because the first return after a switch is mispredicted at every level.
[[gnu::always_inline]] inline const Context& Block::run_threads(Fiber& fiber) {
  Lane* queue = nullptr;
  try {
    while (queue == nullptr && started_ < thread_count()) {
      const Dim3 first = thread_idx(order_[started_]);
      row_.first.thread_idx = first;
      row_.count = schedule_.order == ThreadOrder::forward ? launch_.grid.threads.x - first.x : 1;
      loop_stack_ = fiber.idle.stack;
      launch_.run(launch_.body, row_);
      if (Lane* const lane = std::exchange(running.lane, nullptr)) {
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
  if (queue == nullptr || failure_) return choose_next(nullptr);
  running.lane = queue;
  return queue->context;
}

void Block::fiber_main(Entry& entry) {
  finish_first_switch();
  auto& fiber = static_cast<Fiber&>(entry);
  for (;;) switch_context(fiber.idle, running.block->run_threads(fiber));
}

/// If the running thread has never waited, it leaves the loop here and keeps the loop's fiber.
Lane& Block::running_lane() {
  if (running.lane != nullptr) return *running.lane;
  Lane& lane = lanes_[running_rank()];
  started_ += static_cast<int>(running.turn) + 1;
  ++live_lanes_;
  ring_ = nullptr;
  lane.context.stack = loop_stack_;
  lane.next = nullptr;
  lane.state = Lane::State::active;
  return lane;
}

[[gnu::noinline]] void Block::wait_at_end_of_queue(Site site) {
  Lane& lane = running_lane();
  lane.site = site;
  suspend(lane, nullptr);
}

void Block::wait_in_warp(const WarpCall& call, Site site) {
  Lane& lane = running_lane();
  lane.site = site;
  Lane* queue = lane.next;
  if ((call.mask & lane_bit(lane)) == 0) [[unlikely]] {
    failure_ = std::make_exception_ptr(LaunchError(
        describe_lane_outside_mask(launch_.call, {row_.first.block_idx, thread_idx(lane.rank)}, lane, call)));
    queue = nullptr;
  } else {
    Warp& warp = warps_[lane.rank / warp_size];
    ring_ = nullptr;
    warp.arrive(lane, call);
    queue = warp.complete(call, all_lanes, queue);
  }
  suspend(lane, queue);
}

void Block::poll() {
  polls_.resize(lanes_.size());
  if (++polls_[running_rank()] % polls_of_a_spin != 0) return;
  Lane& lane = running_lane();
  lane.state = Lane::State::polling;
  ring_ = nullptr;
  pollers_.push_back(&lane);
  suspend(lane, lane.next);
}

inline void Block::suspend(Lane& lane, Lane* queue) {
  const Context& next = choose_next(queue);
  if (&next != &lane.context) switch_context(lane.context, next);
}

/// Makes the next thread the running one. With none to run, it is `resume` that goes on.
inline const Context& Block::choose_next(Lane* queue) {
  running.lane = queue;
  if (queue != nullptr) return queue->context;
  if (failure_) return launch_context_;
  if (started_ < thread_count()) return start_fiber();
  if (live_lanes_ == 0) return launch_context_;

  Lane* next = ring_;
  if (next == nullptr) next = complete_short_warps();
  if (next == nullptr) next = release_barrier();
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
    for (int rank = warp * warp_size; rank < std::min((warp + 1) * warp_size, thread_count()); ++rank) {
      if (lanes_[rank].state != Lane::State::absent) alive |= lane_bit(lanes_[rank]);
    }
    queue = warps_[warp].complete_all(alive, queue);
  }
  return queue;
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
  if (!pollers_.empty() || std::ranges::any_of(warps_, &Warp::has_waiters)) return nullptr;
  Lane* ring = nullptr;
  for (int position = thread_count() - 1; position >= 0; --position) {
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
