name: Set up
description: Python, with the pinned libraries.
inputs:
  requirements:
    description: requirements.txt is enough where no page runs, and leaves PyTorch out.
    default: requirements-dev.txt
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cache/pip
          ~/.cache/pooch
        key: ${{ runner.os }}-${{ inputs.requirements }}-${{ hashFiles('requirements*.txt') }}
    - run: python -m pip install --requirement "$REQUIREMENTS"
      shell: bash
      env:
        REQUIREMENTS: ${{ inputs.requirements }}
