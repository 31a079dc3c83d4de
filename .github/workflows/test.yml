name: Test

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The linters and every test, with real dsh, sshd, Gitea and Chromium.
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      image: golang:1.26-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: git config --global --add safe.directory "$PWD"
      # dsh changes its plugin interfaces every few weeks.
      - name: Test against the latest dsh in place of the pinned one
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: |
          scripts/setup.sh node
          export PATH="$PWD/.dev/bin:$PATH"
          mkdir .dev/latest
          cp scripts/harness/.npmrc .dev/latest/
          echo '{"private": true}' >.dev/latest/package.json
          pnpm --dir .dev/latest add @deepseek-ai/dsh@latest
          .dev/latest/node_modules/.bin/dsh --version
          sed -i 's/"dsh": "[^"]*"/"dsh": "*"/' package.json # engines.dsh would keep the plugin out of a version that nobody has read
          echo "TEST_DSH=$PWD/.dev/latest/node_modules/.bin/dsh" >>"$GITHUB_ENV"
      - run: .ci/run
      - name: Build and install the release
        if: github.ref_type == 'tag'
        run: |
          make release
          go test ./test -run OneNPMName -release "$PWD/dist/release"
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: release
          path: dist/release

  # Tests that need Linux, Unix or a program that is not there say so and skip.
  other:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: go test -timeout 30m ./...
        env:
          # The usual temp folders are a link on macOS, and a short name on Windows.
          TMPDIR: ${{ runner.temp }}
          TMP: ${{ runner.temp }}
