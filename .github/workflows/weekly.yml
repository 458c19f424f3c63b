name: Weekly
on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions:
  contents: read

jobs:
  newest-libraries:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: sed --in-place 's/==.*//' requirements*.txt
      - run: python -m pip install --requirement requirements-dev.txt
      - run: editorial build --force && mkdocs build --strict

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: python scripts/dev.py test

  other-seeds-and-processors:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - name: Choose seeds that no author has seen
        run: echo "FIRST=$(date +%G%V0)" >> "$GITHUB_ENV"
      - run: editorial build --reseed "$FIRST..$((FIRST + 4))" --shard ${{ matrix.shard }}/4 docs/usaaio docs/learn
      - run: editorial build --reseed "$FIRST..$((FIRST + 2))" --shard ${{ matrix.shard }}/4 docs/ioai docs/national
      - run: editorial build --force --shard ${{ matrix.shard }}/4
        env:
          ATEN_CPU_CAPABILITY: default
          NPY_DISABLE_CPU_FEATURES: X86_V3 X86_V4 AVX512_ICL AVX512_SPR

  mutants:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - run: editorial mutate --count 1000

  without-mkdocs:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install --requirement requirements.txt properdocs==1.6.7
      - run: mkdocs build --strict --site-dir by-mkdocs
      - run: properdocs build --strict --config-file mkdocs.yml --site-dir by-properdocs
      - run: diff --recursive --ignore-matching-lines 'name="generator"' by-mkdocs by-properdocs

  slow-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - run: sudo apt-get update && sudo apt-get install --yes webkit2gtk-driver xvfb
      - run: sudo ln --symbolic "$(command -v firefox)" /usr/local/bin/firefox-esr
      - run: npm ci && editorial runtime
      - run: pytest -m slow --numprocesses auto --dist worksteal tests

  every-download:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - name: Run each page that downloads, with an empty cache
        run: |
          rm -rf ~/.cache/pooch
          grep --recursive --files-with-matches --null '"downloads": \[{' records |
            sed --null-data 's|^records/|docs/|; s|/record.json$||' |
            xargs --null --no-run-if-empty editorial build --force

  colab-libraries:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
          cache: pip
          cache-dependency-path: requirements*.txt
      - run: sed --in-place 's/==.*//' requirements*.txt
      - run: python -m pip install --requirement requirements-dev.txt 'numpy==2.1.*' 'pandas==2.2.*' 'scikit-learn==1.6.*'
      - run: editorial build --force
