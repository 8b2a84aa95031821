# Both hooks take folders, not the changed files: a policy is judged together with its bindings and tests.
# Set `args` if yours are not in policies/.
- id: celadon-lint
  name: celadon lint
  description: Finds faults in Kubernetes admission and authorization policies.
  language: rust
  entry: celadon lint
  args: [policies]
  pass_filenames: false
  types_or: [yaml, json]
- id: celadon-test
  name: celadon test
  description: Runs the tests of Kubernetes admission and authorization policies.
  language: rust
  entry: celadon test
  args: [policies]
  pass_filenames: false
  types_or: [yaml, json]
