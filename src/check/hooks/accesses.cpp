// Plain and volatile accesses, calls, and what UndefinedBehaviorSanitizer finds.

#include <cstdio>
#include <cstring>
#include <string_view>

#include "check/hooks/hooks.hpp"
#include "check/kernel/async_copies.hpp"
#include "check/kernel/unwritten.hpp"

namespace isogrid::check {
namespace {

[[gnu::noinline]] void look_closer(Address address, std::size_t bytes, Use use, Address caller) {
  const Access access{address, bytes, use, caller};
  current != nullptr ? check_plain_access(*current, access) : check_host_access(access);
}

[[gnu::noinline]] void follow_poison_to_stack(Thread& thread, Address address, std::size_t bytes) {
  follow_poison(thread, nullptr, {address, bytes, Use::write});
}

template <std::size_t bytes, Use use>
[[gnu::noinline]] void by_fast_path(Thread& thread, const FastPath& site, Address address) {
  if (take_fast_path<bytes, use>(thread, site, address))
    thread.launch->spins.note_progress(thread, address, use);
  else
    look_closer(address, bytes, use, site.return_address);
}

/// Most accesses go to a stack or to the host's own memory, and end here.
[[gnu::always_inline]] inline bool is_of_no_interest(Thread* thread, Address address, std::size_t bytes,
                                                     Use use) {
  if (thread == nullptr) return !interest.covers(address);
  if (!thread->owns(address)) return false;
  if (writes(use) && thread->carries_poison) [[unlikely]]
    follow_poison_to_stack(*thread, address, bytes);
  return true;
}

template <std::size_t bytes, Use use>
[[gnu::always_inline]] inline void sized(const void* memory, Address caller) {
  const Address address = address_of(memory);
  Thread* const thread = current;
  if (is_of_no_interest(thread, address, bytes, use)) return;
  const FastPath* const site = thread != nullptr ? thread->launch->fast_paths.find(address, caller) : nullptr;
  if (site == nullptr)
    look_closer(address, bytes, use, caller);
  else if (site->shadow != nullptr)
    by_fast_path<bytes, use>(*thread, *site, address);
}

[[gnu::always_inline]] inline void plain(const void* memory, std::size_t bytes, Use use, Address caller) {
  if (bytes != 0 && !is_of_no_interest(current, address_of(memory), bytes, use))
    look_closer(address_of(memory), bytes, use, caller);
}

/// Host threads of old programs meet at volatile flags too.
[[gnu::always_inline]] inline void marked_volatile(const void* memory, std::size_t bytes, Use use,
                                                   Address caller) {
  const Access access{address_of(memory), bytes, use, caller};
  dispatch(access, [&](Thread& thread) { check_volatile_access(thread, access); });
  if (HostThreads* const threads = threads_to_tell())
    writes(use) ? threads->release(access.address) : threads->poll(access.address);
}

// The records that the compiler hands to UndefinedBehaviorSanitizer.
struct SourceLocation {
  const char* file;
  std::uint32_t line, column;
};

struct TypeDescriptor {
  std::uint16_t kind;
  std::uint16_t integer_info;  ///< Whether it is signed, and above that the logarithm of its width.
  char name[1];
};

struct TypeMismatch {
  SourceLocation location;
  const TypeDescriptor* type;
  unsigned char log_alignment;
  unsigned char check;
};

/// Loads, stores, bindings of references, uses of members and constructions come first; then casts.
constexpr unsigned char last_check_of_a_use = 5;

struct IndexOutOfBounds {
  SourceLocation location;
  const TypeDescriptor* array;
  const TypeDescriptor* index;
};

std::int64_t value_of(std::uintptr_t bits, const TypeDescriptor& type) {
  const int spare = 64 - std::min(64, 1 << (type.integer_info >> 1));
  return (type.integer_info & 1) != 0 ? static_cast<std::int64_t>(bits << spare) >> spare
                                      : static_cast<std::int64_t>(bits);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler's names
extern "C" {

void __tsan_init() {}

void __tsan_func_entry(void* return_address) {
  Thread* const thread = current;
  if (thread == nullptr) {
    has_entered_checked_code.store(true, std::memory_order_relaxed);
    note_host_call(address_of(__builtin_dwarf_cfa()), return_address);
    return;
  }
  thread->calls->enter(address_of(return_address));
  thread->known_path = unknown_path;
}

void __tsan_func_exit() {
  Thread* const thread = current;
  if (thread == nullptr) {
    note_host_return(address_of(__builtin_dwarf_cfa()));
    return;
  }
  thread->calls->leave();
  thread->known_path = unknown_path;
}

#define ISOGRID_HOOKS_OF(prefix, bytes)                                                         \
  void prefix##read##bytes(void* memory) { sized<bytes, Use::read>(memory, ISOGRID_CALLER); }   \
  void prefix##write##bytes(void* memory) { sized<bytes, Use::write>(memory, ISOGRID_CALLER); } \
  void prefix##volatile_read##bytes(void* memory) {                                             \
    marked_volatile(memory, bytes, Use::volatile_read, ISOGRID_CALLER);                         \
  }                                                                                             \
  void prefix##volatile_write##bytes(void* memory) {                                            \
    marked_volatile(memory, bytes, Use::volatile_write, ISOGRID_CALLER);                        \
  }

ISOGRID_HOOKS_OF(__tsan_, 1)
ISOGRID_HOOKS_OF(__tsan_, 2)
ISOGRID_HOOKS_OF(__tsan_, 4)
ISOGRID_HOOKS_OF(__tsan_, 8)
ISOGRID_HOOKS_OF(__tsan_, 16)
ISOGRID_HOOKS_OF(__tsan_unaligned_, 2)
ISOGRID_HOOKS_OF(__tsan_unaligned_, 4)
ISOGRID_HOOKS_OF(__tsan_unaligned_, 8)
ISOGRID_HOOKS_OF(__tsan_unaligned_, 16)

void __tsan_read_range(void* memory, std::size_t bytes) {
  // One instruction always reads the same number of bytes, so its fast path holds.
  const FastPath* const site =
      current != nullptr ? current->launch->fast_paths.find(address_of(memory), ISOGRID_CALLER) : nullptr;
  if (site == nullptr || site->shadow != nullptr) plain(memory, bytes, Use::read, ISOGRID_CALLER);
}
void __tsan_write_range(void* memory, std::size_t bytes) { plain(memory, bytes, Use::write, ISOGRID_CALLER); }
void __tsan_vptr_read(void** memory) {
  plain(static_cast<void*>(memory), sizeof(void*), Use::read, ISOGRID_CALLER);
}
void __tsan_vptr_update(void** memory, void*) {
  plain(static_cast<void*>(memory), sizeof(void*), Use::write, ISOGRID_CALLER);
}

void* __tsan_memcpy(void* to, const void* from, std::size_t bytes) {
  plain(from, bytes, Use::read, ISOGRID_CALLER);
  plain(to, bytes, Use::write, ISOGRID_CALLER);
  return std::memcpy(to, from, bytes);
}

void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  plain(from, bytes, Use::read, ISOGRID_CALLER);
  plain(to, bytes, Use::write, ISOGRID_CALLER);
  return std::memmove(to, from, bytes);
}

void* __tsan_memset(void* to, int byte, std::size_t bytes) {
  plain(to, bytes, Use::write, ISOGRID_CALLER);
  return std::memset(to, byte, bytes);
}

int __tsan_memcmp(const void* one, const void* other, std::size_t bytes) {
  for (const void* side : {one, other}) {
    plain(side, bytes, Use::read, ISOGRID_CALLER);
    if (current == nullptr && checker().copied_gaps.any())
      check_host_comparison({address_of(side), bytes, Use::read, ISOGRID_CALLER});
  }
  return std::memcmp(one, other, bytes);
}

std::size_t isogrid_check_fread(void* to, std::size_t size, std::size_t count, std::FILE* file) {
  const std::size_t read = std::fread(to, size, count, file);
  plain(to, read * size, Use::write, ISOGRID_CALLER);
  return read;
}

std::size_t isogrid_check_fwrite(const void* from, std::size_t size, std::size_t count, std::FILE* file) {
  plain(from, count * size, Use::read, ISOGRID_CALLER);
  return std::fwrite(from, size, count, file);
}

// What isogrid-cc's headers and device compiler tell the checker.

void isogrid_check_unused_read(Address address, std::size_t bytes) {
  const Access access{address, bytes, Use::read, ISOGRID_CALLER, false};
  dispatch(access, [&](Thread& thread) { check_plain_access(thread, access); });
}

void isogrid_check_division(int has_no_result) {
  if (has_no_result != 0 && current != nullptr)
    report_division(current->record({0, 0, Use::read, ISOGRID_CALLER}));
}

/// A load that passes the first cache by, and so sees what a volatile one would.
void isogrid_check_coherent_load(void* to, const void* from, std::size_t bytes, std::size_t alignment) {
  if (current != nullptr) check_alignment(*current, address_of(from), alignment, ISOGRID_CALLER);
  marked_volatile(from, bytes, Use::volatile_read, ISOGRID_CALLER);
  std::memcpy(to, from, bytes);
}

/// The last `zeros` of the bytes are not read, and are written as zero.
void isogrid_check_async_copy(void* to, const void* from, std::size_t bytes, std::size_t zeros) {
  plain(from, bytes - zeros, Use::read, ISOGRID_CALLER);
  plain(to, bytes, Use::async_copy, ISOGRID_CALLER);
  std::memcpy(to, from, bytes - zeros);
  std::memset(static_cast<std::byte*>(to) + bytes - zeros, 0, zeros);
}

void isogrid_check_wait_for_earlier_kernel() {
  if (current != nullptr) current->block->has_awaited_earlier_kernel = true;
}

void isogrid_check_commit_copies() {
  if (current != nullptr) commit_copies(*current);
}

void isogrid_check_wait_for_copies(std::size_t batches_left_in_flight) {
  if (current != nullptr) wait_for_copies(*current, batches_left_in_flight);
}

void isogrid_check_bulk_store(Address to, Address from, std::size_t bytes) {
  if (current != nullptr && bytes != 0)
    start_bulk_store(*current, to, {from, bytes, Use::read, ISOGRID_CALLER});
}

void isogrid_check_commit_bulk_stores() {
  if (current != nullptr) commit_bulk_stores(*current);
}

void isogrid_check_wait_for_bulk_stores(std::size_t batches_left_in_flight, bool only_for_reads) {
  if (current != nullptr) wait_for_bulk_stores(*current, batches_left_in_flight, only_for_reads);
}

void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}

void __ubsan_handle_type_mismatch_v1(const TypeMismatch* mismatch, Address address) {
  Thread* const thread = current;
  if (thread != nullptr && !thread->owns(address) && mismatch->check <= last_check_of_a_use)
    check_alignment(*thread, address, std::size_t{1} << mismatch->log_alignment, ISOGRID_CALLER);
}

void isogrid_check_alignment(Address address, std::size_t alignment) {
  Thread* const thread = current;
  if (thread != nullptr && address % alignment != 0 && !thread->owns(address))
    check_alignment(*thread, address, alignment, ISOGRID_CALLER);
}

/// clang calls this where `__builtin_assume_aligned` is wrong.
void __ubsan_handle_alignment_assumption(const void* /*place*/, Address address, std::size_t alignment,
                                         std::size_t offset) {
  Thread* const thread = current;
  if (thread != nullptr) check_alignment(*thread, address - offset, alignment, ISOGRID_CALLER);
}

void __ubsan_handle_out_of_bounds(const IndexOutOfBounds* fault, std::uintptr_t index) {
  // An array of one element that ends a struct stands for as many as were allocated.
  if (current == nullptr || std::string_view{fault->array->name}.ends_with("[1]'")) return;
  note_bad_index(*current, value_of(index, *fault->index), fault->array->name, ISOGRID_CALLER);
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace isogrid::check
