# Pushing a tag such as v0.1.0 publishes the binaries, the image and the chart.
name: release
on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  versions:
    runs-on: ubuntu-24.04
    outputs:
      version: ${{ steps.names.outputs.version }}
      registry: ${{ steps.names.outputs.registry }}
    steps:
    - uses: actions/checkout@v7
      with:
        persist-credentials: false
    - name: Check that the crate and the chart have the tag's version
      id: names
      run: |
        version=${GITHUB_REF_NAME#v}
        test "$(scripts/version)" = "$version"
        grep -Fx "version: $version" deploy/chart/Chart.yaml
        grep -Fx "appVersion: $version" deploy/chart/Chart.yaml
        echo "version=$version" >>"$GITHUB_OUTPUT"
        # A registry takes only lower-case names.
        echo "registry=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" >>"$GITHUB_OUTPUT"

  binary:
    needs: versions
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
    - uses: actions/checkout@v7
      with:
        persist-credentials: false
    - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
    - run: cargo build --locked --profile dist --bin celadon
    - run: target/dist/celadon test policies
    - run: mkdir assets && scripts/package target/dist/celadon assets
    - uses: actions/upload-artifact@v7
      with:
        name: binary-${{ matrix.runner }}
        path: assets/*
        if-no-files-found: error

  image:
    needs: versions
    strategy:
      matrix:
        include:
        - {runner: ubuntu-24.04, arch: amd64}
        - {runner: ubuntu-24.04-arm, arch: arm64}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      IMAGE: ${{ needs.versions.outputs.registry }}/celadon:${{ needs.versions.outputs.version }}-${{ matrix.arch }}
    steps:
    - uses: actions/checkout@v7
      with:
        persist-credentials: false
    - run: |
        docker build --file deploy/Dockerfile --tag "$IMAGE" \
          --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" .
        docker run --rm "$IMAGE" --version
    - env:
        GH_TOKEN: ${{ github.token }}
      run: |
        docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        docker push "$IMAGE"

  publish:
    needs: [versions, binary, image]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      REGISTRY: ${{ needs.versions.outputs.registry }}
      VERSION: ${{ needs.versions.outputs.version }}
    steps:
    - uses: actions/checkout@v7
      with:
        persist-credentials: false
    - uses: actions/download-artifact@v8
      with:
        pattern: binary-*
        path: assets
        merge-multiple: true
    - name: Join the images under one tag
      run: |
        docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        docker buildx imagetools create --tag "$REGISTRY/celadon:$VERSION" "$REGISTRY/celadon:$VERSION"-{amd64,arm64}
    - name: Publish the chart, with that image as its default
      run: |
        sed -i "s|^  repository: celadon$|  repository: $REGISTRY/celadon|" deploy/chart/values.yaml
        grep -Fx "  repository: $REGISTRY/celadon" deploy/chart/values.yaml
        helm package deploy/chart --destination assets
        helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        helm push "assets/celadon-$VERSION.tgz" "oci://$REGISTRY/charts"
    - name: Create the release
      working-directory: assets
      run: |
        sha256sum celadon-* >SHA256SUMS
        gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*
