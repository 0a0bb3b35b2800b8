# Publishes the site of whichever repository this runs in. docs/site.md says how to turn it on.
name: Site

on:
  push:
  workflow_dispatch:

permissions: {}

concurrency:
  group: site-${{ github.ref }}

jobs:
  build:
    # A fork that has not turned Pages on is spared a failure at every push.
    if: >-
      github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      && (github.event.repository.has_pages || github.event_name == 'workflow_dispatch')
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # GitHub knows the address, be it a project's, a user's own site or a custom domain.
      - id: pages
        uses: actions/configure-pages@v5
      - name: Build the site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}
        run: python run.py site build/site --url "$SITE_URL" --repository "$GITHUB_REPOSITORY"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: build/site
      - uses: actions/upload-artifact@v4
        with:
          name: colab
          path: build/site/colab
          retention-days: 1

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

  # Colab opens a notebook from a branch, but not from a site. This comes last, because the
  # notebooks install from the site. It is the only job that may push, and runs none of our code.
  colab:
    needs: deploy
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: colab
          path: ${{ runner.temp }}/colab
      - name: Put the notebooks on their branch
        run: |
          git switch --orphan token-school-colab
          cp "$RUNNER_TEMP"/colab/*.ipynb .
          git add -- *.ipynb
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "Publish the Colab notebooks of $GITHUB_SHA"
          git push --force origin token-school-colab
