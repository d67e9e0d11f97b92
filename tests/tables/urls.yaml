# The cases of `src/url/tests.rs`.

# Add rows, but never change one: the names of cloud resources are hashed from these.
identities:
  "https://github.com/Acme/platform": github.com/acme/platform
  "http://www.github.com/acme/platform.git": github.com/acme/platform
  "https://me:secret@github.com/acme/platform.git/": github.com/acme/platform
  "git@github.com:acme/platform.git": github.com/acme/platform
  "git@github.com:/acme/platform": github.com/acme/platform
  "ssh://git@ssh.github.com:443/acme/platform.git": github.com/acme/platform
  "https://acme@dev.azure.com/acme/ops/_git/platform": dev.azure.com/acme/ops/platform
  "https://acme.visualstudio.com/ops/_git/platform": dev.azure.com/acme/ops/platform
  "https://acme.visualstudio.com/DefaultCollection/ops/_git/platform": dev.azure.com/acme/ops/platform
  "git@ssh.dev.azure.com:v3/acme/ops/platform": dev.azure.com/acme/ops/platform
  "acme@vs-ssh.visualstudio.com:v3/acme/ops/platform": dev.azure.com/acme/ops/platform
  "https://dev.azure.com/acme/My%20P/_git/Repo": dev.azure.com/acme/my%20p/repo
  "ssh://git@altssh.gitlab.com:443/acme/ops/a.git": gitlab.com/acme/ops/a
  "https://git.acme.example:8443/scm/ops/a.git": git.acme.example/ops/a
  "ssh://git@git.acme.example:7999/ops/a.git": git.acme.example/ops/a
  "https://git.acme.example/scm/a.git": git.acme.example/scm/a
  "ssh://git@altssh.bitbucket.org:443/acme/a.git": altssh.bitbucket.org/acme/a
  "git@github.com-work:acme/a.git": github.com-work/acme/a

# URLs as people paste them.
pasted:
  - url: "https://github.com/acme/Platform_2.git/"
    knownHost: "github.com"
    name: platform-2
  - url: "git@site:/argocd"
    knownHost: "site"
    name: argocd
  - url: "ssh://git@git.acme.example:2222/a/b/c.git"
    knownHost: "[git.acme.example]:2222"
    name: c
  - url: "https://a-very-long-organisation@dev.azure.com/a-very-long-organisation/My%20P/_git/My%20Repo"
    knownHost: "dev.azure.com"
    name: my-repo
  - url: "git@ssh.dev.azure.com:v3/org/project/repo"
    knownHost: "ssh.dev.azure.com"
    name: repo

# Whether what is given as a chart repository is a Git repository.
isGit:
  "https://git.acme.example/team/charts.git/": true
  "https://GitHub.com/acme/charts": true
  "https://github.com/acme/charts/tree/main/web": true
  "https://gitlab.com/acme/team/charts": true
  "https://dev.azure.com/acme/p/_git/charts": true
  "https://acme.github.io/charts": false
  "https://github.com/acme/charts/raw/gh-pages": false
  "https://github.com/acme/charts/releases/download/v1": false
  "https://gitlab.com/api/v4/projects/1/packages/helm/stable": false
  "https://gitlab.com/acme/charts/-/raw/main": false
  "oci://gitlab.com/acme/charts": false

# What the property test garbles.
seeds:
  - "https://github.com/acme/platform.git"
  - "git@site:/argocd"
  - "ssh://git@git.acme.example:2222/a/b/c.git"
  - "https://acme@dev.azure.com/acme/My%20P/_git/Repo"
  - "https://me:hunter2@git.acme.example/a/b"
