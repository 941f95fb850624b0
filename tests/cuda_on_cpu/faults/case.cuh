#pragma once

// Each case has a bug on the lines marked FAULT, which -DFIXED removes. One with several bugs numbers them.

#ifdef FIXED
constexpr bool fixed = true;
#else
constexpr bool fixed = false;
#endif

template <class T>
T* unwritten(int count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  return memory;
}

template <class T>
T* zeros(int count) {
  T* memory = unwritten<T>(count);
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamDefault) {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, flags);
  return stream;
}

inline int finish() { return cudaDeviceSynchronize() != cudaSuccess; }
