# Copy to .github/workflows/policies.yaml. Set the repository variables CELADON_REPOSITORY and CELADON_REVISION
# to the git URL that you get celadon from, and to a commit of it.
name: policies
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v4
    - id: cache
      uses: actions/cache@v4
      with:
        path: ~/.cargo/bin/celadon
        key: celadon-${{ runner.os }}-${{ vars.CELADON_REVISION }}
    - if: steps.cache.outputs.cache-hit != 'true'
      env:
        REPOSITORY: ${{ vars.CELADON_REPOSITORY }}
        REVISION: ${{ vars.CELADON_REVISION }}
      run: cargo install --locked --git "$REPOSITORY" --rev "$REVISION" celadon-k8s
    - run: celadon lint --strict --output github policies
    - run: celadon test --junit junit.xml --lcov lcov.info --fail-under 100 policies
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: policy-reports
        path: |
          junit.xml
          lcov.info
