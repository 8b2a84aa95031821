name: celadon
description: Installs a released celadon, and runs it on Kubernetes policies and manifests.
branding:
  icon: shield
  color: green

inputs:
  args:
    description: >-
      The command line after `celadon`, such as `check -p policies -o github manifests`. It is split at white space, and
      quotes group words; nothing is expanded. If it is empty, celadon is only put on PATH.
    default: ""
  version:
    description: The release to install, such as v0.1.0. The default is the one that this revision of the action belongs to.
    default: ""
  repository:
    description: The owner/name of the repository that has the releases. The default is the action's own.
    default: ""
  token:
    description: A token that can read those releases.
    default: ${{ github.token }}
  working-directory:
    description: Where to run the command.
    default: .

runs:
  using: composite
  steps:
  # Inputs go through the environment, so that none of them is read as shell code.
  - shell: bash
    env:
      GH_TOKEN: ${{ inputs.token }}
      CELADON_REPOSITORY: ${{ inputs.repository || github.action_repository || github.repository }}
      CELADON_VERSION: ${{ inputs.version }}
    run: '"$GITHUB_ACTION_PATH/scripts/action" install'
  - if: inputs.args != ''
    shell: bash
    working-directory: ${{ inputs.working-directory }}
    env:
      CELADON_ARGS: ${{ inputs.args }}
    run: '"$GITHUB_ACTION_PATH/scripts/action" run'
