# What tells a credential from other text. Changing what counts as one is an edit to this file.

# Names are compared by their ends, in lower case. An ending without `_` matches every spelling
# (`apikey`: apiKey, API_KEY, api-key). One with `_` matches only names that are written with a
# separator: Terraform's `secret_key` is the key itself, while Kubernetes' `secretKey` names one.
names:
  # The value is a credential wherever it stands.
  secret:
    - accesskeysecret
    - accountkey
    - apikey
    - apikeys
    - basicauth
    - clientcertkey
    - clientkeydata
    - clientsecret
    - consumersecret
    - dockerconfigjson
    - httpauth
    - licensekey
    - masterkey
    - passphrase
    - passwd
    - password
    - passwords
    - privatekey
    - privatekeypem
    - secretaccesskey
    - sharedaccesskey
    - sharedaccesssignature
    - sshkey
    - token
    - _pass
    - _pwd
    - access_key
    - client_key
    - conn_str
    - customer_key
    - encryption_key
    - secret_key
    - webhook_bitbucketserver_secret
    - webhook_github_secret
    - webhook_gitlab_secret
    - webhook_gogs_secret
  # The value is as often the name of a Secret, a key or a file. It counts if it looks random.
  ambiguous:
    - accesskey
    - appkey
    - applicationkey
    - auth
    - authorization
    - bindpw
    - client_certificate
    - client_certificate_pem
    - clientkey
    - credential
    - credentials
    - creds
    - encryptionkey
    - integrationkey
    - pass
    - pwd
    - routingkey
    - secret
    - secretid
    - secretkey
    - servicekey
    - sharedkey
    - signingkey
    - tokens
  # So does the value of a name that has one of these anywhere, and no hyphen: PASSWORD_PROD.
  stems: [apikey, api_key, passphrase, passwd, password, secretkey, secret_key, token_]
  # So does each entry of a map that is named like a credential, or like one of these.
  groups: [credentials, tokens]
  # Neither applies to a name that says where a credential is, or whose: passwordSecretName.
  attributes: [arn, audience, endpoint, file, host, id, issuer, name, namespace, path, ref, uri,
               url, user, version]
  # In a Secret, these are credentials too.
  inSecret: [cred, credentials, creds, key, kubeconfig, pass, secret]
  # In a URL's query, these do. They are whole names.
  inQuery: [jwt, pass, pwd, secret, sig, signature, x-amz-signature, x-goog-signature]
  # These do if the value looks random.
  ambiguousInQuery: [code, key]
  # A name that contains one of these is about something else.
  unrelated: [1password, agent_inject, checksum, existingsecret, existing_secret, fastcgi_pass,
              grpc_pass, imagepullsecret, kms_, max_token, onepassword,
              proxy_pass, publickey, public_key, publictoken, public_token, uwsgi_pass]
  # An access key is a user name, and the secret key beside it is the credential. Whole names.
  userNames: [accesskey, s3accesskey]
  # The keys of Argo CD's Secrets that only describe a repository or a cluster. Whole names.
  describing:
    - clusterresources
    - depth
    - enablelfs
    - enableoci
    - githubappenterprisebaseurl
    - githubappid
    - githubappinstallationid
    - insecure
    - name
    - namespaces
    - noproxy
    - project
    - proxy
    - server
    - shard
    - type
    - url
    - username

values:
  # Whole values that say nothing, in lower case.
  empty: ["", "{}", "~", "…", "false", "no", "none", "null", "true", "yes",
          "0", "1", "off", "on", always, auto, disabled, enabled, never, optional, read, required, write,
          pass, password, secret, token, value]
  # What stands where a program fills the real value in, in lower case.
  references: ["${", "$(", "#{", "%(", "{{", "***", "enc[", "ref+", "vault:"]
  # How Terraform's expressions start.
  expressions: [data., each., local., module., var., file(, jsondecode(]
  # How values start that anyone may know: public keys, certificates and where things are.
  public:
    - "-----BEGIN CERTIFICATE"
    - "-----BEGIN PGP PUBLIC"
    - "-----BEGIN PUBLIC"
    - ./
    - /etc/
    - /mnt/
    - /run/
    - /var/
    - "@Microsoft.KeyVault("
    - alias/ # AWS KMS
    - "arn:"
    - ecdsa-sha2-
    - "env:"
    - file://
    - op:// # 1Password
    - projects/ # Google Cloud
    - "sha256:"
    - "ssh-ed25519 "
    - "ssh-rsa "
    - ~/
  fileEndings: [.env, .ini, .json, .key, .pem, .txt]
  # What people write where they are to fill it in themselves.
  standIns: [change, dummy, example, -here, placeholder, redacted, replace, todo, xxx, your]
  # What people call a value that only a test double accepts. These count as whole words alone.
  fakes: [fake, mock]
  # What people call a value that opens nothing. `check` passes over one that has nothing random beside such a word.
  dummies: [bar, changeit, changeme, demo, dummy, example, fake, foo, foobar, mock, notreal, placeholder, sample, test,
            testing, unused]
  # How the keys in AWS's manuals end.
  documented: [EXAMPLE, EXAMPLEKEY]
  # The passwords that products ship with and tutorials use. Showing one gives little away.
  wellKnown: [admin, guest, minio123, minioadmin, password, postgres]
  # What gives a Secret's entry away, whatever its key.
  telltales: [AKIA, PRIVATE KEY, aws_secret_access_key, bearerToken, clientSecret, ghp_, glpat-]

# How the tokens of well-known issuers start, and how many characters follow at least.
tokens:
  AGE-SECRET-KEY-1: 50
  AIza: 35 # Google API key
  AKIA: 16 # AWS access key
  ASIA: 16
  ATATT: 40 # Atlassian
  ATCTT: 40
  dckr_pat_: 20 # Docker Hub
  dop_v1_: 40 # DigitalOcean
  dp.pt.: 20 # Doppler
  dp.sa.: 20
  dp.st.: 20
  eyJhbGciOi: 30 # JSON Web Token
  eyJhdXRocyI6: 30 # Docker's config.json, in base64
  gho_: 12 # GitHub
  ghp_: 12
  ghr_: 12
  ghs_: 12
  ghu_: 12
  github_pat_: 12
  gldt-: 12 # GitLab
  glpat-: 12
  glptt-: 12
  glrt-: 12
  glsa_: 32 # Grafana
  GOCSPX-: 20 # Google OAuth client
  hvb.: 20 # Vault
  hvs.: 20
  LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtF: 16 # BEGIN EC PRIVATE KEY, in base64
  LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEUgS0VZ: 16 # BEGIN OPENSSH PRIVATE KEY, in base64
  LS0tLS1CRUdJTiBQUklWQVRFIEtF: 16 # BEGIN PRIVATE KEY, in base64
  LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL: 16 # BEGIN RSA PRIVATE KEY, in base64
  npm_: 36
  pypi-AgE: 40
  rk_live_: 20 # Stripe
  SG.: 60 # SendGrid
  sk_live_: 20 # Stripe
  sk-ant-: 32 # Anthropic
  sk-proj-: 32 # OpenAI
  tskey-: 24 # Tailscale
  xapp-1-: 20 # Slack
  xoxb-: 20
  xoxp-: 20
  ya29.: 20 # Google access token

# URLs in which whatever follows this part is the credential.
webhooks:
  - api.telegram.org/bot
  - discord.com/api/webhooks/
  - hooks.slack.com/services/
  - hooks.slack.com/triggers/
  - hooks.slack.com/workflows/
  - outlook.office.com/webhook/
  - webhook.office.com/webhookb2/

# Hosts whose URLs carry a key that is made to be sent to browsers.
publicHosts: [.sentry.io]

# The comments by which people tell this and other scanners that a line is harmless.
waivers: ["gitleaks:allow", notsecret, "pragma: allowlist secret"]
