.planewright:
  image: rust:1.95.0
  before_script:
    - cargo install --locked --git https://git.acme.example/tools/planewright.git --tag v0.1.0 planewright

planewright-check:
  extends: .planewright
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    # `check` compares Crossplane's version with that of the target branch.
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - planewright check --output gitlab > gl-code-quality-report.json || true
    - planewright check
    - planewright status --check
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# Needs a pipeline schedule, and a masked variable PLANEWRIGHT_TOKEN: a project access token
# with the scope write_repository.
planewright-upgrade:
  extends: .planewright
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  variables:
    BASE: main
    PROPOSAL: planewright/upgrade-$CI_PIPELINE_ID
  script:
    # With a user in the URL, the runner's own Git settings do not put the job's token in its place.
    - git remote set-url origin "$CI_SERVER_PROTOCOL://planewright@${CI_PROJECT_URL#*://}.git"
    - git config credential.helper '!f() { echo username=planewright; echo "password=$PLANEWRIGHT_TOKEN"; }; f'
    - git checkout -B "$BASE"
    - |
      if [ -n "$(git ls-remote --heads origin 'planewright/upgrade-*')" ]; then
        exit 0
      fi
      planewright upgrade --yes --new-branch "$PROPOSAL"
      if [ "$(git branch --show-current)" = "$PROPOSAL" ]; then
        git push -o merge_request.create -o merge_request.target="$BASE" -o merge_request.remove_source_branch origin "$PROPOSAL"
      fi
