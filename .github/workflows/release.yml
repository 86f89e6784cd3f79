name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-latest, targets: linux/amd64 linux/arm64 windows/amd64 windows/arm64 }
          - { runner: macos-latest, targets: darwin/amd64 darwin/arm64 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - uses: mlugg/setup-zig@v2
        if: runner.os == 'Linux'
        with:
          version: 0.15.2
          use-cache: false
      - run: go test -timeout 30m ./...
        if: runner.os == 'Linux'
      - run: .ci/release "$GITHUB_REF_NAME" "$RUNNER_TEMP/dist" ${{ matrix.targets }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: ${{ runner.temp }}/dist/holdfast_*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum holdfast_* >checksums.txt
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes holdfast_* checksums.txt
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
