# The README's test command, on each system.
name: tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: py }
          - { os: macos-latest, python: python3 }
          - { os: ubuntu-latest, python: python3 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: ${{ matrix.python }} start.py test
        env:
          PY_PYTHON: "3.13" # the version that py starts
