name: Tests

on: [push, pull_request]

permissions:
  contents: read

env:
  PYTHONUTF8: "1" # the tests read and write their own files without naming an encoding

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install ".[test,cluster]"
      - run: python -m pytest -n auto

  lowest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install uv
      - run: uv pip compile pyproject.toml --resolution lowest-direct --only-binary ":all:" --output-file lowest.txt
      - run: uv pip install --system ".[test]" --constraint lowest.txt
      - run: python -m pytest -n auto
