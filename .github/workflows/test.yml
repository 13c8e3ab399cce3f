name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # Each release of clippy finds new things, so the version is fixed.
      - run: rustup toolchain install 1.96 --profile default && rustup default 1.96
      - uses: Swatinem/rust-cache@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/wengu
          key: tools-${{ runner.os }}-${{ hashFiles('scripts/install.sh', 'Cargo.toml') }}
      - run: ./dev test
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: test-results
          path: test-results
