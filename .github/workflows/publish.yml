name: Publish
on:
  push:
    branches: [main]
permissions:
  contents: read
concurrency: publish

jobs:
  rerun:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: editorial build --verify --shard ${{ matrix.shard }}/4
      - run: git add records && git diff --cached --binary > ${{ matrix.shard }}.patch
      - uses: actions/upload-artifact@v4
        with:
          name: records-${{ matrix.shard }}
          path: ${{ matrix.shard }}.patch

  build:
    needs: rerun
    runs-on: ubuntu-latest
    env:
      REPO_URL: ${{ github.server_url }}/${{ github.repository }}
      SITE_URL: ${{ vars.SITE_URL || format('https://{0}.github.io/{1}/', github.repository_owner, github.event.repository.name) }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: cat ./*.patch | git apply --allow-empty
      - run: editorial runtime
      - run: mkdocs build --strict
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: site

  # The only job that can write runs no page's code. Colab opens notebooks from this branch.
  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: site
          path: site
      - run: git config user.name github-actions && git config user.email github-actions@users.noreply.github.com
      - run: pipx run ghp-import==2.1.0 --no-jekyll --no-history --push --force site
