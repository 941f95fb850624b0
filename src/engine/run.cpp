#include "engine/run.hpp"

#include <algorithm>
#include <list>
#include <unordered_set>
#include <utility>

#include "engine/block.hpp"
#include "engine/watcher.hpp"

namespace isogrid::detail::engine {
namespace {

using Clock = Stalls::Clock;

/// Bounds the fibers of the suspended blocks on one OS thread, unless they turn out to wait for more blocks.
/// Then each stall makes room for as many again, so that the host never waits long for its turn.
constexpr Index usual_resident_threads = 16'384;

/// Blocks that stall may wait for the host as well as for each other, and fibers for a whole GPU take
/// gigabytes. So unless the host waits too, it has this many stalls to release them first.
constexpr int stalls_left_to_the_host = 256;

/// Enough to even out the load, and few enough that dealing costs nothing.
constexpr Index hands_per_worker = 32;

/// Blocks have stalled once each has had this many turns without progress, and their threads this many in
/// all. With very many threads, one turn for each block is enough.
constexpr std::size_t block_turns_of_a_stall = 8;
constexpr std::size_t thread_turns_of_a_stall = 256;
constexpr std::size_t thread_turns_of_a_long_stall = 8192;

constexpr std::size_t longest_cycle_of_stalls = 256;

/// Runs the blocks that one OS thread is dealt. A block is suspended while it spins, and others run in its
/// place.
class BlockRunner {
 public:
  BlockRunner(const Launch& launch, const Schedule& schedule, BlockDealer& dealer)
      : launch_(launch), schedule_(schedule), dealer_(dealer), source_(dealer, schedule) {}

  void run() {
    do {
      if (!suspended_.empty()) resume_first_of(suspended_);
      if (!source_.empty() && take_room()) start_block();
      if (has_stalled()) stall();
    } while (!dealer_.cancelled() && (!suspended_.empty() || !source_.empty()));
  }

 private:
  Index most_resident() const { return most_resident_blocks(launch_.grid.threads.count()); }

  /// Counts one more block as resident if it fits. Two OS threads never both get the device's last place.
  bool take_room() {
    if (source_.starts_cluster() && !suspended_.empty()) return false;
    const Index threads = std::max<Index>(launch_.grid.threads.count(), warp_size);
    const Index wanted = (std::ssize(suspended_) + 1) * threads;
    const bool always_fits = launch_.cooperative || wanted <= usual_resident_threads;
    if (!always_fits && wanted > room_) return false;
    if (dealer_.stalls.resident_blocks++ < most_resident() || always_fits) return true;
    --dealer_.stalls.resident_blocks;
    return false;
  }

  bool is_device_full() const { return dealer_.stalls.resident_blocks >= most_resident(); }

  void start_block() {
    if (spare_.empty()) spare_.emplace_back(launch_, schedule_, source_);
    spare_.front().begin();
    resume_first_of(spare_);
  }

  void resume_first_of(std::list<Block>& blocks) {
    Block& block = blocks.front();
    const int threads_before = block.waiting_threads();
    const std::uint64_t wakes_before = block.wakes();
    const bool ended = block.resume();
    std::list<Block>& destination = ended ? spare_ : suspended_;
    destination.splice(destination.end(), blocks, blocks.begin());
    if (ended) --dealer_.stalls.resident_blocks;
    source_.some_block_spins = !suspended_.empty();

    // Threads that wake each other may still go round in a loop that waits for the host.
    const bool has_woken = block.wakes() != wakes_before && !dealer_.stalls.may_wait();
    if (ended || has_woken || block.waiting_threads() != threads_before) {
      progressed_ = true;
      wanted_room_ = wanted_room_ && !ended;
      idle_block_turns_ = idle_thread_turns_ = 0;
    } else {
      ++idle_block_turns_;
      idle_thread_turns_ += block.spinning_threads();
    }
  }

  bool has_stalled() const {
    const std::size_t turns = idle_thread_turns_ >= thread_turns_of_a_long_stall ? 1 : block_turns_of_a_stall;
    return idle_thread_turns_ >= thread_turns_of_a_stall && idle_block_turns_ >= turns * suspended_.size();
  }

  void stall() {
    idle_block_turns_ = idle_thread_turns_ = 0;
    const bool fits = launch_.grid.blocks.count() <= most_resident(), holds_blocks_back = !source_.empty();
    if (progressed_) fingerprints_.clear();
    const bool cycles = (holds_blocks_back || !fits) && repeats_an_earlier_stall();
    const bool lacks_room = holds_blocks_back && is_device_full();
    const Clock::duration busy_for = went_on_ ? Clock::now() - *went_on_ : Clock::duration{};
    const bool host_waits =
        dealer_.stalls.meet(launch_, {std::exchange(progressed_, false), cycles, lacks_room, busy_for});
    went_on_ = Clock::now();
    if (!holds_blocks_back || lacks_room) return;

    // A kernel that is only slow must not be made to pay for more fibers.
    const bool is_patient =
        !host_waits && (!fits || ++stalls_with_blocks_held_back_ <= stalls_left_to_the_host);
    const bool seems_to_wait = cycles || (fits && dealer_.stalls.may_wait());
    // The host may just have released the blocks, so only a second such stall in a row counts.
    if (std::exchange(wanted_room_, seems_to_wait && !is_patient) && wanted_room_)
      room_ += usual_resident_threads;
  }

  bool repeats_an_earlier_stall() {
    std::uint64_t fingerprint = 0;
    for (const Block& block : suspended_) fingerprint += block.fingerprint();
    if (fingerprints_.size() == longest_cycle_of_stalls) fingerprints_.clear();
    return !fingerprints_.insert(fingerprint).second;
  }

  const Launch& launch_;
  const Schedule& schedule_;
  BlockDealer& dealer_;
  BlockSource source_;
  std::list<Block> suspended_, spare_;

  std::size_t idle_block_turns_ = 0, idle_thread_turns_ = 0;
  bool progressed_ = false;                   ///< Since the last stall.
  Index room_ = usual_resident_threads;       ///< In threads.
  std::optional<Clock::time_point> went_on_;  ///< From the last stall.
  bool wanted_room_ = false;                  ///< At the last stall, and no block has ended since.
  int stalls_with_blocks_held_back_ = 0;
  std::unordered_set<std::uint64_t> fingerprints_;  ///< Of the stalls since the last progress.
};

}  // namespace

std::optional<Position> running_position() {
  if (running.block == nullptr) return std::nullopt;
  return running.block->position();
}

SharedMemory::SharedMemory(std::size_t bytes)
    : gap_(watcher != nullptr ? shared_gap : 0),
      bytes_(static_cast<std::byte*>(::operator new(gap_ + bytes + gap_, alignment))) {
  if (watcher != nullptr) watcher->add_shared(data(), bytes, nullptr);
}

KeepTurn::KeepTurn() : block_(running.block) {
  if (block_ != nullptr) ++block_->kept_turns_;
}

KeepTurn::~KeepTurn() {
  if (block_ != nullptr) --block_->kept_turns_;
}

BlockDealer::BlockDealer(Dim3 blocks, int workers, StallPolicy policy, Index blocks_of_cluster)
    : stalls(std::move(policy)),
      count_(blocks.count()),
      hand_size_(workers == 1 ? count_
                              : round_up(std::max<Index>(1, count_ / (workers * hands_per_worker)),
                                         blocks_of_cluster)) {}

BlockDealer::Hand BlockDealer::deal() {
  Index first = next_.load(std::memory_order_relaxed);
  while (first < count_ && !cancelled()) {
    const Index end = first + std::min(hand_size_, count_ - first);
    if (next_.compare_exchange_weak(first, end, std::memory_order_relaxed)) return {first, end};
  }
  return {};
}

void run_blocks(const Launch& launch, const Schedule& schedule, BlockDealer& dealer) {
  FiberPool* const pool = running.block == nullptr ? &FiberPool::of_this_thread() : nullptr;
  if (pool != nullptr) pool->update_stack_size();
  const auto trim = [](FiberPool* used) {
    if (used->size() > 2 * usual_resident_threads) used->clear();
  };
  const std::unique_ptr<FiberPool, decltype(trim)> trim_at_exit{pool};
  try {
    const Stalls::Member member{dealer.stalls};
    BlockRunner{launch, schedule, dealer}.run();
  } catch (...) {
    dealer.cancel();
    throw;
  }
}

}  // namespace isogrid::detail::engine
