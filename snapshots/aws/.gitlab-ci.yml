.planewright:
  image: rust:1.95.0
  cache:
    - key: {prefix: planewright-tools, files: [.gitlab-ci.yml]}
      paths: [.planewright-cache/tools]
      when: always
    - key: planewright-charts
      paths: [.planewright-cache/charts]
      when: always
  before_script:
    # GitLab caches only what is inside the checkout.
    - mkdir -p .planewright-cache && echo '*' > .planewright-cache/.gitignore
    - export CARGO_INSTALL_ROOT="$PWD/.planewright-cache/tools" PLANEWRIGHT_CACHE="$PWD/.planewright-cache/charts"
    - export PATH="$CARGO_INSTALL_ROOT/bin:$PATH"
    # Compiles only if the cached binary is of another commit.
    - cargo install --locked --git https://git.acme.example/tools/planewright.git --tag v0.1.0 planewright

planewright-check:
  extends: .planewright
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  script:
    # In case their scope is too wide: this job runs Helm on the merge request's files.
    - unset PLANEWRIGHT_TOKEN PLANEWRIGHT_COMMENT_TOKEN
    - |
      if ! { helm version && kustomize version; } 2> /dev/null; then (
        cd "$(mktemp -d)"
        arch=$(dpkg --print-architecture)
        curl -fsSL --retry 3 -O "https://get.helm.sh/helm-v4.2.1-linux-$arch.tar.gz"
        curl -fsSL --retry 3 -O "https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize/v5.8.1/kustomize_v5.8.1_linux_$arch.tar.gz"
        grep -F "$arch.tar.gz" <<SUMS | sha256sum --check
      479dca836e5b45e8bd222400c5591b0e3a647378f03ff96597180db97c17fdae  helm-v4.2.1-linux-amd64.tar.gz
      596b9a73d366c1e72ce67d595c22805480e30914593aafbc9f547694e72814db  helm-v4.2.1-linux-arm64.tar.gz
      029a7f0f4e1932c52a0476cf02a0fd855c0bb85694b82c338fc648dcb53a819d  kustomize_v5.8.1_linux_amd64.tar.gz
      0953ea3e476f66d6ddfcd911d750f5167b9365aa9491b2326398e289fef2c142  kustomize_v5.8.1_linux_arm64.tar.gz
      SUMS
        tar -xzf helm-*.tar.gz -C "$CARGO_INSTALL_ROOT/bin" --strip-components 1 "linux-$arch/helm"
        tar -xzf kustomize_*.tar.gz -C "$CARGO_INSTALL_ROOT/bin" kustomize
      ) fi
    # The first is set only where the pipeline runs on the merged result.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}
    - planewright plan --download --base "$base" --output markdown > planewright-plan.md && verdict=0 || verdict=$?
    - cat planewright-plan.md
    # `check` compares Crossplane's version with that of the target branch.
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - planewright check --download --output gitlab > gl-code-quality-report.json || true
    - planewright check
    - planewright status --check
    - test "$verdict" = 0
  artifacts:
    when: always
    expose_as: plan
    paths: [planewright-plan.md]
    reports:
      codequality: gl-code-quality-report.json

# Needs a masked, unprotected variable PLANEWRIGHT_COMMENT_TOKEN: a project access token with the role
# Reporter and the scope api. Limit it to the environment planewright-comment, and no other job gets it.
planewright-comment:
  image: alpine:3.23
  needs: [planewright-check]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
      when: always
  environment: {name: planewright-comment, action: prepare}
  # One job at a time, or two could each add a comment.
  resource_group: planewright-comment-$CI_MERGE_REQUEST_IID
  script:
    - |
      if [ -z "$PLANEWRIGHT_COMMENT_TOKEN" ]; then
        echo "No comment: PLANEWRIGHT_COMMENT_TOKEN is not set. The plan is an artifact of planewright-check."
        exit 0
      fi
    - apk add --no-cache curl jq
    - |
      api() { echo "PRIVATE-TOKEN: $PLANEWRIGHT_COMMENT_TOKEN" | curl -fsS --header @- "$@"; }
      request=$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID
      commit=${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}
      newest=$(api "$request" | jq -er .sha)
      if [ "$newest" != "$commit" ]; then
        echo "No comment: the merge request has a newer commit."
        exit 0
      fi
      plan=planewright-plan.md
      [ -s $plan ] || printf '<!-- planewright plan -->\n**The plan could not be made.** This change may destroy something.\n' > $plan
      printf '\nFor %s, by [this pipeline](%s).\n' "$commit" "$CI_PIPELINE_URL" >> $plan
      me=$(api "$CI_API_V4_URL/user" | jq -e .id)
      ours="first(.[] | select(.author.id == $me and (.body | startswith(\"<!-- planewright plan -->\")))) | .id"
      id='' notes='' page=0
      until [ -n "$id" ] || [ "$notes" = '[]' ]; do
        page=$((page + 1))
        notes=$(api "$request/notes?sort=asc&per_page=100&page=$page")
        id=$(printf %s "$notes" | jq "$ours")
      done
      if [ -n "$id" ]; then
        api --request PUT "$request/notes/$id" --data-urlencode body@$plan > /dev/null
      else
        api "$request/notes" --data-urlencode body@$plan > /dev/null
      fi

# Needs a pipeline schedule, and a masked variable PLANEWRIGHT_TOKEN: a project access token
# with the scope write_repository. The merge request that it opens starts a pipeline, and so gets a plan.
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
