# This workflow is checked with actionlint, but has not yet been run on GitHub.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Rust and C tests
        run: cargo test --locked --features c-harness
      - name: C++ tests and the determinism scenario, static and shared
        run: |
          for shared in OFF ON; do
            cmake -S . -B build/tests -DARCWAY_TESTS=ON -DARCWAY_SHARED=$shared -DCMAKE_BUILD_TYPE=Release
            cmake --build build/tests --config Release --parallel
            ctest --test-dir build/tests -C Release --output-on-failure --no-tests=error
          done
      - name: Release archive
        run: cmake -P cmake/release.cmake
      - uses: actions/upload-artifact@v4
        with:
          name: arcway-${{ matrix.os }}
          path: |
            build/release/arcway-*.tar.gz*
            build/release/arcway-*.zip*
          if-no-files-found: error

  linux:
    strategy:
      fail-fast: false
      matrix:
        script: [packaging, platforms]
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/${{ matrix.script }}

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, linux]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: files
          merge-multiple: true
      - name: Draft a release with the archives
        run: gh release create "$GITHUB_REF_NAME" files/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
