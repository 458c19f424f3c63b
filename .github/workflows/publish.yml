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
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - run: editorial build --verify --shard ${{ matrix.shard }}/4
      - run: git add records && git diff --cached --binary > ${{ matrix.shard }}.patch
      - uses: actions/upload-artifact@v7
        with:
          name: records-${{ matrix.shard }}
          path: ${{ matrix.shard }}.patch

  build:
    needs: rerun
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
        with:
          requirements: requirements.txt
      - id: pages
        uses: actions/configure-pages@v6
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: cat ./*.patch | git apply --allow-empty
      - run: editorial runtime
      - run: mkdocs build --strict
        env:
          REPO_URL: ${{ github.server_url }}/${{ github.repository }}
          SITE_URL: ${{ vars.SITE_URL || steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - uses: actions/upload-artifact@v7
        with:
          name: notebooks
          path: site/**/*.ipynb

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Colab opens notebooks from a branch. The only job that can push runs no page's code.
  colab:
    needs: deploy
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: notebooks
          path: notebooks
      - run: git config user.name github-actions && git config user.email github-actions@users.noreply.github.com
      - run: pipx run ghp-import==2.1.0 --no-history --push --force notebooks
