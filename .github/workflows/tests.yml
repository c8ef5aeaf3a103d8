name: Tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Put the runner's Chrome on the path as chromium
        run: |
          mkdir "$RUNNER_TEMP/bin"
          chrome=$(command -v google-chrome || echo "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome")
          printf '#!/bin/sh\nexec "%s" "$@"\n' "$chrome" > "$RUNNER_TEMP/bin/chromium"
          chmod +x "$RUNNER_TEMP/bin/chromium"
          echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
      - if: runner.os == 'Linux'
        run: make lint
      - run: make test

  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: pip install . && homework publish --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: student
          path: dist/student.zip

  student-on-windows:
    needs: publish
    runs-on: windows-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: student
      - run: pip install numpy pytest && python -m zipfile -e student.zip student
      - name: The stubs are not started
        working-directory: student
        run: (python check.py || true) | grep "not started"
      - name: The reference passes
        working-directory: student
        run: cp ../solutions/planning.py . && python check.py && pytest
