// A checked file's calls that allocate and free. In a CUDA file's kernels, `new` takes the device heap.

#include "check/host/heap.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <new>
#include <string_view>
#include <type_traits>

#include "check/hooks/hooks.hpp"

namespace isogrid::check {
namespace {

void* noted(void* block, std::size_t bytes) {
  note_heap_block(reinterpret_cast<Address>(block), bytes);
  return block;
}

/// Deals with device memory. Returns whether it is the host's instead, which the caller must then free.
bool begin_free(void* memory) {
  if (!interest.in_arena(address_of(memory))) return true;
  const Checker::Lock lock;
  if (current != nullptr)
    checker().release(memory, detail::engine::at_once);
  else
    report_host_free(checker().regions.near(address_of(memory)), address_of(memory));
  return false;
}

bool is_of_the_standard_library(void* function) {
  Dl_info found{};
  const std::string_view file = dladdr(function, &found) != 0 ? found.dli_fname : "";
  return file.find("libstdc++") != std::string_view::npos || file.find("libc++") != std::string_view::npos;
}

/// The library's `delete` is `free`. One that the program has put in its place must be called at once.
template <class... Alignment>
void delete_with(std::type_identity_t<void (*)(void*, Alignment...)> form, void* memory,
                 Alignment... alignment) {
  using Form = decltype(form);
  static const bool is_free = is_of_the_standard_library(reinterpret_cast<void*>(Form{::operator delete})) &&
                              is_of_the_standard_library(reinterpret_cast<void*>(Form{::operator delete[]}));
  if (!begin_free(memory)) return;
  if (is_free) {
    free_heap_block(address_of(memory));
  } else {
    forget_heap_block(address_of(memory));
    form(memory, alignment...);
  }
}

}  // namespace

extern "C" {

void* isogrid_check_malloc(std::size_t bytes) { return noted(std::malloc(bytes), bytes); }
void* isogrid_check_calloc(std::size_t count, std::size_t size) {
  return noted(std::calloc(count, size), count * size);
}

void* isogrid_check_realloc(void* block, std::size_t bytes) {
  if (!begin_free(block)) return nullptr;
  forget_heap_block(address_of(block));
  return noted(std::realloc(block, bytes), bytes);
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
  if (begin_free(memory)) free_heap_block(address_of(memory));
}

void* isogrid_check_new(std::size_t bytes) { return noted(::operator new(bytes), bytes); }
void* isogrid_check_new_array(std::size_t bytes) { return noted(::operator new[](bytes), bytes); }
void* isogrid_check_nothrow_new(std::size_t bytes) {
  return noted(::operator new(bytes, std::nothrow), bytes);
}
void* isogrid_check_nothrow_new_array(std::size_t bytes) {
  return noted(::operator new[](bytes, std::nothrow), bytes);
}

void* isogrid_check_aligned_new(std::size_t bytes, std::align_val_t alignment) {
  return noted(::operator new(bytes, alignment), bytes);
}
void* isogrid_check_aligned_new_array(std::size_t bytes, std::align_val_t alignment) {
  return noted(::operator new[](bytes, alignment), bytes);
}
void* isogrid_check_aligned_nothrow_new(std::size_t bytes, std::align_val_t alignment) {
  return noted(::operator new(bytes, alignment, std::nothrow), bytes);
}
void* isogrid_check_aligned_nothrow_new_array(std::size_t bytes, std::align_val_t alignment) {
  return noted(::operator new[](bytes, alignment, std::nothrow), bytes);
}

void* isogrid_check_cuda_new(std::size_t bytes) {
  return current != nullptr ? checker().allocate(bytes, Memory::heap) : isogrid_check_new(bytes);
}
void* isogrid_check_cuda_new_array(std::size_t bytes) {
  return current != nullptr ? checker().allocate(bytes, Memory::heap) : isogrid_check_new_array(bytes);
}

// These also stand in for the forms that take a size.
void isogrid_check_delete(void* memory) { delete_with(::operator delete, memory); }
void isogrid_check_delete_array(void* memory) { delete_with(::operator delete[], memory); }

void isogrid_check_aligned_delete(void* memory, std::align_val_t alignment) {
  delete_with(::operator delete, memory, alignment);
}
void isogrid_check_aligned_delete_array(void* memory, std::align_val_t alignment) {
  delete_with(::operator delete[], memory, alignment);
}
void isogrid_check_sized_aligned_delete(void* memory, std::size_t, std::align_val_t alignment) {
  isogrid_check_aligned_delete(memory, alignment);
}
void isogrid_check_sized_aligned_delete_array(void* memory, std::size_t, std::align_val_t alignment) {
  isogrid_check_aligned_delete_array(memory, alignment);
}

}  // extern "C"

}  // namespace isogrid::check
