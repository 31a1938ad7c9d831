name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 25
      - name: Take the version from the tag
        run: |
          version=${GITHUB_REF_NAME#v}
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          printf 'VERSION=%s\nIMAGE=%s\n' "$version" "$image" >>"$GITHUB_ENV"
          ./mvnw -B org.codehaus.mojo:versions-maven-plugin:2.26.1:set "-DnewVersion=$version" -DgenerateBackupPoms=false
          sed -i "s|^    newTag: .*|    newName: $image\n    newTag: $version|" k8s/base/kustomization.yaml
      - run: ./mvnw -B verify
      - name: Pack the archive
        run: |
          packaging/archive "$RUNNER_TEMP/release"
          cd "$RUNNER_TEMP/release"
          sha256sum -- *.tar.gz >SHA256SUMS
      - uses: docker/setup-buildx-action@v3
      - uses: docker/login-action@v3
        with:
          registry: ghcr.io
          username: ${{ github.actor }}
          password: ${{ github.token }}
      - uses: docker/build-push-action@v6
        with:
          context: .
          platforms: linux/amd64,linux/arm64
          push: true
          tags: ${{ env.IMAGE }}:${{ env.VERSION }}
          labels: org.opencontainers.image.source=${{ github.server_url }}/${{ github.repository }}
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" "$RUNNER_TEMP"/release/* --verify-tag --generate-notes
