name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  step:
    name: ${{ matrix.step }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        # The steps of .ci/full run once a change is on main.
        step: ${{ fromJSON(github.event_name == 'push'
          && '["run lint", "run test", "run asan", "full clang", "full llvm", "full bench", "full tsan", "full arm", "full packaging"]'
          || '["run lint", "run test", "run asan"]') }}
    env:
      CCACHE_DIR: /ccache
    steps:
      - name: Install git and the CUDA toolkit
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates curl git
          curl --fail --remote-name https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/cuda-keyring_1.1-1_all.deb
          dpkg --install cuda-keyring_1.1-1_all.deb
          apt-get update
          apt-get install --yes --no-install-recommends cuda-nvcc-13-0 cuda-cudart-dev-13-0 cuda-nvrtc-dev-13-0 \
            cuda-nvtx-13-0
          echo /usr/local/cuda-13.0/bin >>"$GITHUB_PATH"
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: /ccache
          key: ccache ${{ matrix.step }} ${{ github.sha }}
          restore-keys: ccache ${{ matrix.step }}
      - run: .ci/${{ matrix.step }}
