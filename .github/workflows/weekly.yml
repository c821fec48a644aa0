name: Weekly

on:
  schedule:
    - cron: "23 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  full:
    name: The slow checks
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: .ci/full
        env:
          PUYODICE_FUZZ_SECONDS: 600

  # Each run has a new seed. A difference is printed with the command that replays it.
  fuzz:
    name: Fuzz on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 240
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: python -m pip install .
      - run: puyodice fuzz puyo --cases 500000000 --seed ${{ github.run_id }}
      - run: puyodice fuzz puyo --cases 500000000 --seed ${{ github.run_id }} --rules tsu
      - run: puyodice fuzz dice --cases 20000000 --seed ${{ github.run_id }}
