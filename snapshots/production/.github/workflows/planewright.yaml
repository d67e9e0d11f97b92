name: planewright

on:
  pull_request:
    # `edited` covers a change of the base branch.
    types: [opened, synchronize, reopened, edited]
  # Pull requests share only the caches that a run on their base branch has filled.
  push:
    branches: [main]
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    if: github.event_name == 'pull_request' || github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    # One run at a time, or two could each add a comment.
    concurrency: planewright-${{ github.event.number || github.ref }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # `check` and `plan` compare with the base branch.
          fetch-depth: 0
      - id: binary
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cargo/bin/planewright
            ~/.cargo/.crates*
          key: "planewright-${{ runner.arch }}-${{ hashFiles('.github/workflows/planewright.yaml') }}"
      # Compiles only if the cached binary is of another commit.
      - run: cargo install --locked --git https://git.acme.example/tools/planewright.git --tag v0.1.0 planewright
      - if: steps.binary.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cargo/bin/planewright
            ~/.cargo/.crates*
          key: ${{ steps.binary.outputs.cache-primary-key }}
      - uses: actions/cache@v5
        with:
          path: ~/.cache/planewright
          key: planewright-charts-${{ hashFiles('**/Chart.yaml', '**/kustomization.yaml') }}
          restore-keys: planewright-charts-
      - run: planewright check --download --output github
      - run: planewright status --check
      - name: Plan
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        run: planewright plan --download --base "origin/$GITHUB_BASE_REF" --output markdown > "$RUNNER_TEMP/plan.md"
      - name: Write the summary
        if: always() && github.event_name == 'pull_request'
        env:
          COMMIT: ${{ github.event.pull_request.head.sha }}
        run: |
          cd "$RUNNER_TEMP"
          [ -s plan.md ] || printf '<!-- planewright plan -->\n**The plan could not be made.** This change may destroy something.\n' > plan.md
          printf '\nFor %s, by [this run](%s).\n' "$COMMIT" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID" >> plan.md
          cat plan.md >> "$GITHUB_STEP_SUMMARY"
      - name: Comment, unless the pull request is a fork's
        if: always() && github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          NUMBER: ${{ github.event.number }}
        run: |
          newest=$(gh api "repos/$GITHUB_REPOSITORY/pulls/$NUMBER" --jq .head.sha)
          if [ "$newest" != "$COMMIT" ]; then
            echo "No comment: the pull request has a newer commit."
            exit 0
          fi
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.user.login == "github-actions[bot]" and (.body | startswith("<!-- planewright plan -->"))) | .id'
          id=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | tail -n 1)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$issues/comments/$id" --field "body=@$RUNNER_TEMP/plan.md"
          else
            gh api --silent "$issues/$NUMBER/comments" --field "body=@$RUNNER_TEMP/plan.md"
          fi

  # Needs "Allow GitHub Actions to create and approve pull requests" in the repository's settings.
  # The job's own token cannot push a change to this file. For that, set the secret PLANEWRIGHT_TOKEN
  # to a token that may write contents, pull requests and workflows.
  upgrade:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pull-requests: write
    env:
      BASE: main
      PROPOSAL: planewright/upgrade-${{ github.run_id }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: main
          persist-credentials: false
      - id: binary
        uses: actions/cache/restore@v5
        with:
          path: |
            ~/.cargo/bin/planewright
            ~/.cargo/.crates*
          key: "planewright-${{ runner.arch }}-${{ hashFiles('.github/workflows/planewright.yaml') }}"
      # Compiles only if the cached binary is of another commit.
      - run: cargo install --locked --git https://git.acme.example/tools/planewright.git --tag v0.1.0 planewright
      - if: steps.binary.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: |
            ~/.cargo/bin/planewright
            ~/.cargo/.crates*
          key: ${{ steps.binary.outputs.cache-primary-key }}
      - uses: actions/cache@v5
        with:
          path: ~/.cache/planewright
          key: planewright-charts-${{ hashFiles('**/Chart.yaml', '**/kustomization.yaml') }}
          restore-keys: planewright-charts-
      # A pull request that the job's own token opens starts no workflow, so it is checked and planned here.
      - name: Upgrade, check and plan
        run: |
          planewright upgrade --yes --new-branch "$PROPOSAL"
          if [ "$(git branch --show-current)" = "$PROPOSAL" ]; then
            planewright check --download --output github
            planewright plan --download --base "origin/$BASE" --output markdown | tee "$RUNNER_TEMP/plan.md" >> "$GITHUB_STEP_SUMMARY"
          fi
      # Also after a plan that fails, so that it can be read and allowed.
      - name: Propose the upgrade, unless one is open already
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ secrets.PLANEWRIGHT_TOKEN || github.token }}
          STARTS_WORKFLOW: ${{ secrets.PLANEWRIGHT_TOKEN != '' }}
        run: |
          [ -s "$RUNNER_TEMP/plan.md" ] || exit 0
          open=$(gh pr list --limit 1000 --json headRefName --jq 'any(.headRefName | startswith("planewright/upgrade-"))')
          [ "$open" = false ] || exit 0
          git config credential.helper "!f() { echo username=planewright; echo password=\$GH_TOKEN; }; f"
          git push --set-upstream origin "$PROPOSAL"
          url=$(gh pr create --base "$BASE" --head "$PROPOSAL" --fill)
          [ "$STARTS_WORKFLOW" = true ] || gh pr comment "$url" --body-file "$RUNNER_TEMP/plan.md"
