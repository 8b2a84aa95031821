# Copy to .github/workflows/policies.yaml. Replace OWNER with the owner of the repository that you get celadon from.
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
    - uses: actions/checkout@v7
    # This also puts celadon on PATH for the later steps.
    - uses: OWNER/celadon@v0.1.0
      with:
        args: lint --strict --output github policies
    - run: celadon test --junit junit.xml --lcov lcov.info --fail-under 100 policies
    - run: celadon check --policies policies --output github manifests
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: policy-reports
        path: |
          junit.xml
          lcov.info
