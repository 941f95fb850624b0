#!/usr/bin/env bash
# Holds ./run to what it installs and passes on. It runs on a copy, with stand-ins for apt and CMake.
set -euo pipefail
unset ISOGRID_LLVM
source_dir=$(realpath "$(dirname "$0")/../..")

scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
checkout="$scratch/my chéckout"
mkdir -p "$scratch/bin" "$scratch/elsewhere" "$checkout"/build/{release,python-tests,cccl}/bin
cp -r "$source_dir/run" "$source_dir/tools" "$checkout"
for program in bash dirname env grep nproc realpath; do ln -s "$(command -v "$program")" "$scratch/bin"; done
ln -s "$(python3 -c 'import sys; print(sys.executable)')" "$scratch/bin/python3"
cd "$scratch/elsewhere"

# stand_in PATH: a program whose text comes from the input.
stand_in() {
  { echo '#!/bin/sh' && cat; } >"$1"
  chmod +x "$1"
}
for program in "$scratch"/bin/{cmake,ctest} "$checkout"/build/release/bin/isogrid-{demo,bench,bench-checked} \
  "$checkout"/build/{python-tests,cccl}/bin/pip; do
  stand_in "$program" <<'END'
printf '%s in %s:' "${0##*/}" "${PWD##*/}"; printf ' [%s]' "$@"; echo
END
done
stand_in "$scratch/bin/sudo" <<'END'
exec "$@"
END
stand_in "$scratch/bin/dpkg-query" <<'END'
case " $MISSING " in *" $3 "*) exit 1 ;; *) echo installed ;; esac
END
stand_in "$scratch/bin/apt-get" <<'END'
echo "apt-get $*"; case $* in *halide* | *libexif*) exit 100 ;; esac
END

# when MISSING STATUS ARGUMENTS...: runs ./run without these packages, and expects this exit status.
when() {
  local status=0
  output=$(MISSING=$1 PATH=$scratch/bin "$checkout/run" "${@:3}" 2>&1) || status=$?
  ((status == $2)) || fail "exit status $status, not $2"
}
says() { [[ $output == *"$1"* ]] || fail "missing: $1"; }
never_says() { [[ $output != *"$1"* ]] || fail "unwanted: $1"; }
fail() {
  printf '%s\nline %s: %s\n' "$output" "${BASH_LINENO[1]}" "$1" >&2
  exit 1
}

when "" 0 demo "a b é.png" --box 1,2,3,4
says "isogrid-demo in elsewhere: [a b é.png] [--box] [1,2,3,4]"
never_says apt-get

when "libstb-dev libgtest-dev libopencv-imgproc-dev" 0 demo
says "Installing libstb-dev"
says " update"
never_says gtest
never_says opencv

when "libexif-dev" 1 demo
says "Could not install libexif-dev"
never_says cmake

when "libhalide*-dev" 0 bench --benchmark_filter='a|b'
says "Going on without libhalide"
says "isogrid-bench in elsewhere: [--benchmark_filter=a|b]"
says "isogrid-bench-checked in elsewhere: [--benchmark_filter=a|b]"

for program in "$checkout"/build/release/bin/isogrid-{bench,bench-checked}; do
  stand_in "$program" <<'END'
case $1 in
  --benchmark_out=*) echo "{\"benchmarks\": [\"${0##*-}\"]}" >"${1#*=}" ;;
  *) echo one/case ;;
esac
END
done
when "" 0 bench --benchmark_out=both.json
output=$(tr -d ' \n' <both.json)
says '{"benchmarks":["bench","checked"]}'

when "" 0 install "my prefix"
says "[cuda-cccl=="
says "[--prefix] [$scratch/elsewhere/my prefix]"

when "" 2 install
when "" 2 tset
says "no command 'tset'"

rm "$scratch/bin/apt-get"
when "libgtest-dev" 0 test
says "equivalents of these Debian packages: libgtest-dev"
says "[pytest]"
says "ctest in elsewhere"
