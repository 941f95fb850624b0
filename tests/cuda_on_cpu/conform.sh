#!/usr/bin/env bash
# conform.sh COMPILER CASE.cu [FLAGS...]: the case must print what CASE.expected holds, and exit with 0.
# A first line "// flags: ..." adds flags.
set -euo pipefail
compiler=$1 case=$2
shift 2

program=$(mktemp)
trap 'rm -f "$program"' EXIT
read -ra own_flags <<<"$(sed -n '1s,^// flags: ,,p' "$case")"
"$compiler" -std=c++17 -arch=sm_90 --extended-lambda "${own_flags[@]}" "$@" "$case" -o "$program"
timeout 60 "$program" | diff "${case%.cu}.expected" -
