# This runs a stranger's code, so it has no secrets and can write nothing.
name: Pull request
on: pull_request
permissions:
  contents: read
concurrency:
  group: pull-request-${{ github.ref }}
  cancel-in-progress: true

jobs:
  pages:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2 # the merge, and the branch that it goes into
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: editorial build --verify --since HEAD^
      - if: ${{ !cancelled() }}
        run: mkdocs build --strict
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: site-and-records
          path: |
            site
            records

  checkers:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: pytest -m slow tests/content/test_checkers.py

  tests:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: python scripts/dev.py test
      - run: python scripts/dev.py test -m slow tests/browser tests/content/test_{mutations,site}.py
      - run: .venv/bin/ruff check . && .venv/bin/mypy && npm run check
