# shellcheck shell=bash disable=SC2034  # The scripts that source this file use the lists.
# What each part of the project needs, by Debian's and Ubuntu's names, and how to get it.

library_packages=(g++ cmake ninja-build libtbb-dev libhwy-dev)
[[ $HOSTTYPE == x86_64 ]] || library_packages+=(libboost-context-dev)
debian_packages=(dpkg-dev file)
example_packages=(libstb-dev libcli11-dev libexif-dev)
test_packages=(make gdb libgtest-dev libgmock-dev libopencv-imgproc-dev libopencv-features2d-dev libopencv-calib3d-dev
  python3-numpy python3-pil libthrust-dev libdlpack-dev libopenmpi-dev openmpi-bin)
bench_packages=(libbenchmark-dev python3)
# Halide's package has its version in its name, and each release of Debian and Ubuntu has another.
peer_packages=(libopencv-imgproc-dev libopencv-calib3d-dev 'libhalide*-dev'
  ocl-icd-opencl-dev opencl-clhpp-headers pocl-opencl-icd oclgrind)
clang_packages=(clang)
arm_packages=(g++-aarch64-linux-gnu qemu-user)
lint_packages=(git clang-format-22 clang-tidy-22 shellcheck python3-venv)
# From PyPI. Debian 12 has neither nanobind nor ruff.
python_test_packages=('nanobind>=2.10' numpy 'pillow>=13' opencv-python-headless pytest jax)
python_lint_packages=(ruff==0.17.8 mypy==2.5.0 'nanobind>=2.10' numpy)
# NVIDIA's Thrust, CUB and libcu++, under their open licenses. This release is the nearest to CUDA 13.0's.
cccl_package=cuda-cccl==0.2.1
wheel_packages=(build auditwheel patchelf)

# A program on the PATH counts, wherever it came from.
is_installed() {
  command -v "$1" >/dev/null ||
    dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@" >&2
}

# need PACKAGE...: installs those that are missing, and fails if it cannot.
need() {
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "This step needs your system's equivalents of these Debian packages: ${missing[*]}" >&2
    return 0
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable repository fails the update, though the others may hold all that is needed.
  [[ ${apt_lists_fresh:-} ]] || apt_get update || true
  apt_lists_fresh=yes
  apt_get install --yes --no-install-recommends --no-remove "${missing[@]}" && return 0
  echo "Could not install ${missing[*]}" >&2
  return 1
}

# Has CMake compile through ccache in the build folders that it makes from now on, if ccache is installed.
use_ccache() {
  command -v ccache >/dev/null || return 0
  export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
  # With this, a miss does not run the preprocessor twice.
  export CCACHE_DEPEND=1
}

# need_python NAME PACKAGE...: has these from PyPI in the virtual environment build/NAME.
need_python() {
  # shellcheck disable=SC2154  # The script that sources this file sets it.
  local folder=$root/build/$1
  shift
  [[ -x $folder/bin/pip ]] || { need python3-venv python3-dev && python3 -m venv "$folder"; } || return
  [[ -f $folder/packages && $(<"$folder/packages") == "$*" ]] && return 0
  "$folder/bin/pip" install --quiet --disable-pip-version-check "$@" >&2 && echo "$*" >"$folder/packages"
}

# want PACKAGE...: as need, but goes on without those that cannot be had.
want() {
  local package
  for package; do need "$package" || echo "Going on without $package" >&2; done
}

# Installs what isogrid-cc is built on: LLVM 19, which Debian 12 and 13 and Ubuntu 24.04 all have, unless
# ISOGRID_LLVM names another version or a newer one is there. It fails if it cannot.
need_llvm() {
  local version=${ISOGRID_LLVM:-19} newer
  for newer in 20 21 22; do
    if [[ -z ${ISOGRID_LLVM:-} ]] && is_installed "llvm-$newer-dev"; then version=$newer; fi
  done
  need "clang-$version" "llvm-$version-dev" || return
  # A program loads it when it first uses cuBLAS.
  want libopenblas0
  # Any version's will do, and they cannot be installed side by side.
  compgen -G '/usr/lib/llvm-*/lib/libomp.so' >/dev/null || want "libomp-$version-dev"
}

# Has the headers that isogrid-cc ships with in build/cccl. Any of the package's wheels holds them.
need_cccl() {
  need_python cccl --no-deps --no-compile --upgrade --only-binary=:all: --python-version 3.12 \
    --platform manylinux_2_26_x86_64 --target "$root/build/cccl/package" "$cccl_package"
}
