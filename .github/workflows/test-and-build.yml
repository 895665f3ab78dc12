# Tests the program on each system, and leaves that system's downloads with the run.
name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test-and-build:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: packaging/constraints.txt

      - name: Install the libraries that Qt needs
        if: runner.os == 'Linux'
        run: sudo python3 -B packaging/dev.py libraries

      - name: Install NSIS, for the installer
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"

      - name: Test
        run: python packaging/dev.py test

      - name: Build
        run: python packaging/dev.py build

      - name: Verify the build
        run: dist/rocviewer/rocviewer verify --pdf dist/verification.pdf

      - uses: actions/upload-artifact@v6
        with:
          name: rocviewer-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/rocviewer-*
            dist/SHA256SUMS
            dist/verification.pdf
