#pragma once

#include <cstddef>
#include <new>
#include <utility>

// Strips and line buffers can take a megabyte, and the caller's thread may have a small stack. So they lie in
// blocks that each thread keeps from one launch to the next.
namespace isogrid::detail {

/// Uninitialized bytes, aligned to a cache line.
class ScratchBlock {
 public:
  explicit ScratchBlock(std::size_t bytes);
  ScratchBlock(const ScratchBlock&) = delete;
  ScratchBlock& operator=(const ScratchBlock&) = delete;
  ~ScratchBlock();

  void* data() const { return data_; }

 private:
  void* data_;
};

/// A local variable that does not live on the stack.
template <class T>
class Scratch {
 public:
  template <class... Arguments>
  explicit Scratch(Arguments&&... arguments) {
    static_assert(alignof(T) <= 64);
    if constexpr (sizeof...(Arguments) == 0)
      object_ = new (block_.data()) T;  // Braces would fill it with zeros.
    else
      object_ = new (block_.data()) T{std::forward<Arguments>(arguments)...};
  }

  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { object_->~T(); }

  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  ScratchBlock block_{sizeof(T)};
  T* object_;
};

}  // namespace isogrid::detail
