name: planewright

on:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # `check` compares Crossplane's version with that of the base branch.
          fetch-depth: 0
      - run: cargo install --locked --git https://git.acme.example/tools/planewright.git --tag v0.1.0 planewright
      - run: planewright check --output github
      - run: planewright status --check

  # Needs "Allow GitHub Actions to create and approve pull requests" in the repository's settings.
  # The job's own token cannot push a change to this file. For that, set the secret PLANEWRIGHT_TOKEN
  # to a token that may write contents, pull requests and workflows.
  upgrade:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    env:
      BASE: main
      GH_TOKEN: ${{ secrets.PLANEWRIGHT_TOKEN || github.token }}
      PROPOSAL: planewright/upgrade-${{ github.run_id }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: main
          token: ${{ secrets.PLANEWRIGHT_TOKEN || github.token }}
      - run: cargo install --locked --git https://git.acme.example/tools/planewright.git --tag v0.1.0 planewright
      - name: Propose an upgrade, unless one is open already
        run: |
          if gh pr list --json headRefName --jq '.[].headRefName' | grep -q '^planewright/upgrade-'; then
            exit 0
          fi
          planewright upgrade --yes --new-branch "$PROPOSAL"
          if [ "$(git branch --show-current)" = "$PROPOSAL" ]; then
            # A pull request that the job's own token opens starts no workflow, so it is checked here.
            planewright check --output github
            git push --set-upstream origin "$PROPOSAL"
            gh pr create --base "$BASE" --head "$PROPOSAL" --fill
          fi
