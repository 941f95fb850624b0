#include "check/checker.hpp"

#include <chrono>
#include <cstdio>
#include <utility>

#include "check/host/accesses.hpp"
#include "check/host/threads.hpp"
#include "check/host/transfers.hpp"
#include "check/kernel/accesses.hpp"
#include "check/kernel/launch_watcher.hpp"

namespace isogrid::check {
namespace {

using detail::engine::at_once;

constexpr std::size_t fewest_operations_to_collect = 1024;

/// Each operation between two collections pays for a look at so many records.
constexpr std::size_t records_for_an_operation = 64;
constexpr std::size_t records_for_a_region = 8;  ///< What a look at an empty one costs.

}  // namespace

Checker& checker() {
  static auto* const one = new Checker;
  return *one;
}

Checker::Lock::Lock() {
  checker().mutex_.lock();
  ++checker().locks_;
}

Checker::Lock::~Lock() {
  if (checker().locks_ == 1) checker().reporter.fail_test();
  --checker().locks_;
  checker().mutex_.unlock();
}

void Checker::finish() {
  // A kernel on another thread may never let go.
  const std::unique_lock lock{mutex_, std::chrono::seconds{1}};
  if (lock && reporter.options().lists_leaks()) report_leaks();
  if (has_watched_ && !has_checked_files)
    std::fputs("isogrid: no kernel was checked: give --check to the steps that compile, as to the link\n",
               stderr);
  reporter.print_summary();
}

// --- Operations

std::unique_ptr<detail::engine::Watcher> Checker::watch(Stream stream, const detail::engine::Launch& launch,
                                                        const detail::engine::Controls& controls) {
  auto watcher = std::make_unique<LaunchWatcher>(stream, launch, controls);
  has_watched_ = true;
  return watcher;
}

bool Checker::admits(const detail::engine::TransferSide& side) {
  const Lock lock;
  return check_side_of_transfer(side);
}

void Checker::on_copy(Stream stream, const Rows& from, const Rows& to) {
  const Lock lock;
  check_copy(stream, from, to);
}

void Checker::on_fill(Stream stream, const Rows& to) {
  const Lock lock;
  check_fill(stream, to);
}

bool Checker::on_operand(Stream stream, const detail::engine::Operand& operand) {
  const Lock lock;
  return check_operand(stream, operand);
}

void Checker::on_callback(Stream stream) {
  const Lock lock;
  host_threads().begin_callback(begin({Operation::Type::callback, stream, path_of_call()}));
}

void Checker::on_callback_end() {
  const Lock lock;
  const Stream stream = host_threads().segment().timeline;
  timelines.clock_of(stream).join(host_clock());
  host_threads().end_callback();
  ++activity;
}

Operation& Checker::begin(Operation operation) {
  if (!timelines.has_room(operation.grid.blocks.count())) begin_era();
  if (timelines.size() >= operations_before_collection_) collect_operations();
  ++activity;
  operation.host_thread = host_threads().identity();
  const Clock host = host_clock();
  host_threads().end_segment();
  return timelines.begin(std::move(operation), host);
}

void Checker::collect_operations() {
  std::size_t records = 0;
  Serial last_kept = 0;
  for (const auto& [address, region] : regions.by_address()) {
    if (region->state != Region::State::freed) timelines.keep(region->born);
    records += records_for_a_region + region->shadow.each_record([&](const Record& record, std::size_t) {
      if (std::exchange(last_kept, record.serial()) != record.serial()) timelines.keep(last_kept);
    });
  }
  downloads.keep_operations(timelines);
  timelines.drop_all_but_kept();
  operations_before_collection_ =
      std::max({fewest_operations_to_collect, 2 * timelines.size(), records / records_for_an_operation});
}

/// The serials have run out, so all accesses so far are forgotten.
void Checker::begin_era() {
  downloads.drop_finished(timelines, timelines.clock_of_all());
  timelines.begin_era();
  for (const auto& [address, region] : regions.by_address()) {
    region->born = 0;
    region->shadow.each_record([](Record& record, std::size_t) { record = {}; });
  }
}

// --- What orders them

Clock Checker::host_clock() const {
  settle_flag_read();
  Clock clock = timelines.clock_of_nothing();
  clock.join(host_threads().clock());
  return clock;
}

void Checker::advance_host(const Clock& clock) {
  Clock advanced = host_clock();
  advanced.join(clock);
  timelines.raise_floor(advanced);
  host_threads().advance_to(advanced);
  downloads.drop_finished(timelines, advanced);
}

void Checker::on_sync(Stream stream) {
  const Lock lock;
  advance_host(timelines.clock_of(stream));
}

void Checker::on_event_sync(Event event) {
  const Lock lock;
  advance_host(timelines.clock_of(event));
}

void Checker::on_device_sync() {
  const Lock lock;
  advance_host(timelines.clock_of_all());
}

void Checker::on_record(Stream stream, Event event) {
  const Lock lock;
  Clock clock = host_clock();
  host_threads().end_segment();
  clock.join(timelines.clock_of(stream));
  timelines.clock_of(event) = clock;
}

void Checker::on_wait(Stream stream, Event event) {
  const Lock lock;
  timelines.wait(stream, event);
}

void Checker::forget(Stream stream) {
  const Lock lock;
  timelines.forget(stream);
}

void Checker::forget(Event event) {
  const Lock lock;
  timelines.forget(event);
}

std::shared_ptr<const detail::engine::Caller> Checker::caller() {
  const Lock lock;
  settle_flag_read();
  return host_threads().caller(path_of_call());
}

void Checker::act_for(const detail::engine::Caller* caller) { HostThreads::act_for(caller); }

// --- Memory

void* Checker::allocate(std::size_t bytes, Memory memory) {
  const Lock lock;
  Region* const region = regions.allocate(bytes, memory);
  if (region == nullptr) return nullptr;
  region->allocated_at = host_path();
  return memory_at(region->begin);
}

Region* Checker::allocation_at(const void* memory) {
  Region* const region = regions.near(address_of(memory));
  return region != nullptr && !region->is_variable && region->begin == address_of(memory) ? region : nullptr;
}

bool Checker::release(void* memory, Stream stream) {
  const Lock lock;
  Region* const region = allocation_at(memory);
  if (region == nullptr) return interest.in_arena(address_of(memory));
  const bool was_released = region->state == Region::State::freed && !region->keeps_address;
  if (!region->keeps_address) free_in_stream(*region, stream);
  if (!was_released) regions.release(*region);
  return true;
}

void Checker::on_stream_allocation(void* memory, Stream stream) {
  const Lock lock;
  Region* const region = allocation_at(memory);
  if (region == nullptr) return;
  if (region->keeps_address || region->born != 0) renew(*region);
  region->born = begin({Operation::Type::allocation, stream, region->allocated_at}).first;
}

void Checker::on_stream_free(void* memory, Stream stream) {
  const Lock lock;
  Region* const region = allocation_at(memory);
  if (region == nullptr) return;
  free_in_stream(*region, stream);
  region->keeps_address = true;
}

void Checker::free_in_stream(Region& region, Stream stream) {
  const Path path = path_of_call();
  if (region.state == Region::State::freed) {
    report_double_free(
        region, current != nullptr ? current->record(path, Use::write) : Record{0, 0, 0, path, Use::write});
    return;
  }
  region.freed_at = path;
  region.state = Region::State::freed;
  if (current != nullptr) {
    current->launch->fast_paths.clear();
    return;
  }
  // Work that ran before the free in this run may run after it on a GPU, unless something orders the two.
  Clock clock = host_clock();
  if (stream != at_once) clock.join(timelines.clock_of(stream));
  timelines.raise_floor(clock);
  if (clock.floor == timelines.clock_of_all().floor) return;
  region.shadow.each_record([&](const Record& record, std::size_t offset) {
    if (!timelines.precedes(record.serial(), clock) &&
        timelines.find(record.serial())->type != Operation::Type::host)
      report_early_free(region, region.begin + offset, record);
  });
}

void Checker::on_register(const void* memory, std::size_t bytes, Memory kind, const char* name) {
  const Lock lock;
  if (bytes == 0 || interest.in_arena(address_of(memory))) return;
  Region& region = regions.add_variable(address_of(memory), bytes, kind, name != nullptr ? name : "");
  if (name == nullptr) region.allocated_at = host_path();
}

void Checker::on_unregister(const void* memory) {
  const Lock lock;
  regions.remove_variable(address_of(memory));
}

void Checker::on_symbol_address(const void* memory) {
  const Lock lock;
  if (Region* const region = regions.near(address_of(memory))) region->host_has_address = true;
}

void Checker::on_read(const void* memory, std::size_t bytes) {
  if (current != nullptr)
    check_plain_access(*current,
                       {address_of(memory), bytes, Use::read, address_of(__builtin_return_address(0))});
}

}  // namespace isogrid::check
