name: Set up
description: Python, with the pinned libraries of every page.
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - run: python -m pip install --requirement requirements-dev.txt
      shell: bash
