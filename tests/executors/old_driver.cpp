// A stand-in for the libcuda of a driver from the time of CUDA 11.4.

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage): what the library looks for
extern "C" int cuDriverGetVersion(int* version) {
  *version = 11'040;
  return 0;
}
