#pragma once

#include <pthread.h>

#include <new>

namespace isogrid::cc {

/// The calling OS thread's own `T`, which is made at the first call.
///
/// It is destroyed when the thread ends, but only after all `thread_local` objects, whose destructors may
/// still call the runtime. That of a thread that ends the program outlives the static objects too.
template <class T>
T& thread_owned() {
  thread_local T* own = nullptr;
  if (own != nullptr) [[likely]]
    return *own;
  static const pthread_key_t key = [] {
    const auto destroy = [](void* object) {
      own = nullptr;
      delete static_cast<T*>(object);
    };
    pthread_key_t made{};
    if (pthread_key_create(&made, destroy) != 0) throw std::bad_alloc{};
    return made;
  }();
  own = new T;
  pthread_setspecific(key, own);
  return *own;
}

}  // namespace isogrid::cc
