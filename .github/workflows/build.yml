# Checked with actionlint, but not yet run on GitHub.
name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, windows-2025, macos-15]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install --yes <packaging/linux-packages.txt
      # Without CI set, the tests that need PrusaSlicer or LinuxCNC are skipped. The next job runs them.
      - run: python run test
        env:
          CI: ""

  check:
    runs-on: ubuntu-24.04
    container: python:3.11-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*' && bash .ci/run

  bundle:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, windows-2025, macos-15]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install --yes <packaging/linux-packages.txt
      - run: pip install . pyinstaller && pyinstaller packaging/bundle.spec
      - run: dist/jigsawstudio/jigsawstudio generate --style victorian --picture koi -o trial.svg -o trial.pdf
      # An archive keeps the links and permissions that an artifact would lose.
      - run: tar --create --gzip --file bundle.tar.gz --directory dist .
      - uses: actions/upload-artifact@v4
        with:
          name: jigsawstudio-${{ runner.os }}
          path: bundle.tar.gz
