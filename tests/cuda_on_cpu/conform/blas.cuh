#pragma once

// Operands of small whole numbers, whose products and sums are exact in any order, and digests of results.

#include <cublas_v2.h>
#include <fcntl.h>
#include <unistd.h>

#include <cmath>
#include <complex>
#include <cstdio>
#include <vector>

inline void assign(cuComplex& to, double re, double im) { to = make_cuComplex(re, im); }
inline void assign(cuDoubleComplex& to, double re, double im) { to = make_cuDoubleComplex(re, im); }
template <class T>
void assign(T& to, double re, double) { to = static_cast<T>(static_cast<float>(re)); }

inline std::complex<double> value_of(cuComplex x) { return {x.x, x.y}; }
inline std::complex<double> value_of(cuDoubleComplex x) { return {x.x, x.y}; }
template <class T>
std::complex<double> value_of(T x) { return static_cast<float>(x); }

template <class T>
T number(double re, double im = 0) {
  T made;
  assign(made, re, im);
  return made;
}

template <class T>
T* on_device(const std::vector<T>& values) {
  T* memory;
  cudaMalloc(&memory, values.size() * sizeof(T));
  cudaMemcpy(memory, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

// From -3 to 3. With a step, every so many is 2, so that a matrix's diagonal divides exactly.
template <class T>
std::vector<T> pattern(unsigned seed, int count, int step_of_twos = 0) {
  std::vector<T> values(count);
  const auto next = [&] { return static_cast<int>((seed = seed * 1664525 + 1013904223) >> 24) % 7 - 3; };
  for (int i = 0; i < count; ++i) {
    const int re = next(), im = next();
    step_of_twos > 0 && i % step_of_twos == 0 ? assign(values[i], 2, 0) : assign(values[i], re, im);
  }
  return values;
}

template <class T>
T* operand(unsigned seed, int count = 128, int step_of_twos = 0) { return on_device(pattern<T>(seed, count, step_of_twos)); }

// A sum in which each element has its own weight.
template <class T>
double digest(const T* memory, int count = 128) {
  std::vector<T> values(count);
  cudaDeviceSynchronize();
  cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += value_of(values[i]).real() * (i % 61 + 1) + value_of(values[i]).imag() * (i % 53 + 2);
  return sum;
}

// NVIDIA's cuBLAS prints some of its complaints.
template <class Call>
int quietly(Call call) {
  fflush(stdout);
  const int kept = dup(1), nowhere = open("/dev/null", O_WRONLY);
  dup2(nowhere, 1);
  const int status = call();
  fflush(stdout), dup2(kept, 1), close(kept), close(nowhere);
  return status;
}
#define STATUS(...) printf("%s: %d\n", #__VA_ARGS__, quietly([&] { return __VA_ARGS__; }))
