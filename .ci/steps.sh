# shellcheck shell=bash
# What .ci/run and .ci/full share. Each defines a function step_NAME for each of its steps.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=tools/packages.sh
source tools/packages.sh

export ISOGRID_WERROR=ON

# test_preset NAME: builds what that CMake preset names, and runs its tests.
test_preset() {
  need "${library_packages[@]}" "${test_packages[@]}"
  cmake --preset "$1" --log-level=WARNING --no-warn-unused-cli -DISOGRID_WERROR=ON
  cmake --build --preset "$1" --parallel "$(nproc)"
  ctest --preset "$1" --parallel "$(nproc)"
}

# run_steps "ALL STEPS" [STEP...]: runs the steps that are named, or all, and says how long each took.
run_steps() {
  local all step started times=()
  read -ra all <<<"$1"
  shift
  (($#)) || set -- "${all[@]}"
  for step; do
    [[ " ${all[*]} " == *" $step "* ]] || { echo "There is no step '$step'. Choose from: ${all[*]}" >&2; exit 2; }
  done
  command -v nvcc >/dev/null || { echo "CI compiles the CUDA code: put nvcc on the PATH." >&2; exit 1; }
  need ccache
  use_ccache

  for step; do
    printf '\n== %s\n' "$step"
    started=$SECONDS
    "step_$step"
    times+=("$step" $((SECONDS - started)))
  done
  printf '\n== Passed\n'
  printf '%-12s %5d s\n' "${times[@]}" total "$SECONDS"
}
