name: ci

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - run: .ci/run

  race:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - run: go test -race -timeout 30m ./...

  platforms:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          check-latest: true
      - run: go test -timeout 60m ./...

  # The Action itself, on a checkout that is one commit deep.
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: ./

  vscode:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: npm install && npm run package
        working-directory: editors/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: holdfast.vsix
          path: editors/vscode/holdfast.vsix
          if-no-files-found: error
