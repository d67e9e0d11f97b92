name: release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yaml

  build:
    strategy:
      matrix:
        # In an older Debian, because a binary needs the glibc that it was linked with or a newer one.
        include:
          - {os: ubuntu-24.04, container: "rust:1-bookworm", target: x86_64-unknown-linux-gnu}
          - {os: ubuntu-24.04-arm, container: "rust:1-bookworm", target: aarch64-unknown-linux-gnu}
          - {os: macos-15-intel, target: x86_64-apple-darwin}
          - {os: macos-15, target: aarch64-apple-darwin}
          - {os: windows-2025, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      PACKAGE: planewright-${{ github.ref_name }}-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install stable --profile minimal --no-self-update --target "$TARGET"
      - run: cargo +stable install --locked --no-track --path . --target "$TARGET" --root "$PACKAGE"
      - name: Try the binary
        run: |
          planewright="$PWD/$PACKAGE/bin/planewright"
          test "$("$planewright" --version)" = "planewright ${GITHUB_REF_NAME#v}"
          cd "$RUNNER_TEMP"
          "$planewright" init platform --repo-url https://github.com/acme/platform.git --cloud aws --yes
          "$planewright" -C platform check --strict
          "$planewright" -C platform status --check
      - name: Pack it, with its manual page and completions
        run: |
          cp LICENSE README.md "$PACKAGE"
          mkdir dist "$PACKAGE/completions"
          "$PACKAGE/bin/planewright" man > "$PACKAGE/planewright.1"
          for shell in bash elvish fish powershell zsh; do
            "$PACKAGE/bin/planewright" completions "$shell" > "$PACKAGE/completions/planewright.$shell"
          done
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "dist/$PACKAGE.zip" "$PACKAGE"
          else
            tar -czf "dist/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum planewright-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes planewright-* SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
