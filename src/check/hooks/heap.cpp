// A checked file's calls that allocate and free. In a CUDA file's kernels, `new` takes the device heap.

#include "check/host/heap.hpp"

#include <cstdlib>
#include <new>

#include "check/hooks/hooks.hpp"

namespace isogrid::check {
namespace {

void* noted(void* block, std::size_t bytes) {
  note_heap_block(reinterpret_cast<Address>(block), bytes);
  return block;
}

/// Deals with device memory. Returns whether it is the host's instead, which the caller must then free.
bool begin_free(void* memory) {
  if (!interest.in_arena(address_of(memory))) {
    forget_heap_block(address_of(memory));
    return true;
  }
  const Checker::Lock lock;
  if (current != nullptr)
    checker().release(memory, detail::engine::at_once);
  else
    report_host_free(checker().regions.near(address_of(memory)), address_of(memory));
  return false;
}

}  // namespace

extern "C" {

void* isogrid_check_malloc(std::size_t bytes) { return noted(std::malloc(bytes), bytes); }
void* isogrid_check_calloc(std::size_t count, std::size_t size) {
  return noted(std::calloc(count, size), count * size);
}

void* isogrid_check_realloc(void* block, std::size_t bytes) {
  return begin_free(block) ? noted(std::realloc(block, bytes), bytes) : nullptr;
}

void* isogrid_check_aligned_alloc(std::size_t alignment, std::size_t bytes) {
  return noted(std::aligned_alloc(alignment, bytes), bytes);
}

int isogrid_check_posix_memalign(void** block, std::size_t alignment, std::size_t bytes) {
  const int error = posix_memalign(block, alignment, bytes);
  if (error == 0) noted(*block, bytes);
  return error;
}

void isogrid_check_free(void* memory) {
  if (begin_free(memory)) std::free(memory);
}

void* isogrid_check_new(std::size_t bytes) { return noted(::operator new(bytes), bytes); }
void* isogrid_check_new_array(std::size_t bytes) { return noted(::operator new[](bytes), bytes); }

void* isogrid_check_cuda_new(std::size_t bytes) {
  return current != nullptr ? checker().allocate(bytes, Memory::heap) : isogrid_check_new(bytes);
}
void* isogrid_check_cuda_new_array(std::size_t bytes) {
  return current != nullptr ? checker().allocate(bytes, Memory::heap) : isogrid_check_new_array(bytes);
}

// These also stand in for the forms that take a size.
void isogrid_check_delete(void* memory) {
  if (begin_free(memory)) ::operator delete(memory);
}
void isogrid_check_delete_array(void* memory) {
  if (begin_free(memory)) ::operator delete[](memory);
}

}  // extern "C"

}  // namespace isogrid::check
