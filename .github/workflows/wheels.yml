name: Wheels

on:
  push:
    tags: ["v*"]
  pull_request:
    paths: [.github/workflows/wheels.yml, MANIFEST.in, pyproject.toml, setup.py]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  sdist:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: python -m pip install --group release
      - run: python -m build --sdist
      - run: python -m twine check --strict dist/*
      - name: The tag names the version
        if: github.ref_type == 'tag'
        run: ls "dist/puyodice-${GITHUB_REF_NAME#v}.tar.gz"
      - uses: actions/upload-artifact@v6
        with:
          name: dist-source
          path: dist/*.tar.gz
          if-no-files-found: error

  wheels:
    name: Wheels on ${{ matrix.os }}
    needs: sdist
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    steps:
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/download-artifact@v7
        with:
          name: dist-source
      - run: tar -xf puyodice-*.tar.gz --strip-components 1
      - run: python -m pip install --group release
      - run: python -m cibuildwheel --output-dir wheelhouse
      - uses: actions/upload-artifact@v6
        with:
          name: dist-${{ matrix.os }}
          path: wheelhouse/*.whl
          if-no-files-found: error

  # The only job that may ask for a token. It runs none of the project's code.
  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: [sdist, wheels]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - uses: pypa/gh-action-pypi-publish@release/v1
