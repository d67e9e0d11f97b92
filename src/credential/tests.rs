use super::*;
use crate::yaml::samples::{for_seeds, garbled};

/// Files that are masked and refused. Each has the credential `hunter2`, or one that starts so.
const EXPOSED: &[&str] = &[
    "url: https://me:hunter2@host.example/x",
    "url: https://me:p@s/hunter2@host/x",
    "url: https://hunter2SECRET@host.example/x",
    "url: https://hunter2SECRET0123456789:x-oauth-basic@host.example/x",
    "url: https://me:hunter2SECRET'x@host.example/x",
    "url: https://me:12/hunter2SECRET@host.example",
    "password: k7%(hunter2SECRET",
    "password: $a_hunter2SECRET",
    "url: redis://:hunter2@cache:6379",
    "url: me:hunter2@host.example:x",
    "module: git::https://host.example/a.git?ref=v1&sshkey=hunter2",
    "module: https://host.example/m.zip?sv=2020&sig=hunter2",
    "module: s3::https://host.example/m?X-Amz-Signature=hunter2",
    "url: https://host.example/api?code=hunter2SECRET",
    "hook: https://hooks.slack.com/services/T0/B0/hunter2",
    "password: hunter2",
    "password:\n  hunter2",
    "password: >-\n  two words\n  hunter2",
    "{a: 1, oidc_token: 'hunter2'}",
    "password: {value: hunter2}",
    "passwords: [hunter2]",
    "password: <hunter2SECRET>x",
    "password: a...hunter2",
    "password: hunter2SECRET.txt",
    "proxy: me:hunter2SECRET@proxy.example",
    "a: b # the token is hunter2SECRET",
    "secret_key: hunter2",
    "secretKey: hunter2SECRET",
    r#"credentials: '{"private_key": "hunter2"}'"#,
    r#"credentials: "{\"private_key\": \"hunter2\"}""#,
    "env: [{name: DB_PASSWORD, value: hunter2}]",
    "- {op: add, path: /stringData/sshKey, value: hunter2}",
    "args: [--api-key=hunter2]",
    "args: [--token, hunter2SECRET]",
    "header: 'Authorization: Bearer hunter2SECRET'",
    "dsn: Server=db;Password=hunter2;Port=1",
    "oidc.config: |\n  clientID: a\n  clientSecret: hunter2",
    "values: |\n  env:\n    - name: TOKEN\n      value: hunter2",
    "values: \"a: b\\npassword: hunter2\"",
    "configuration: |\n  backend \"s3\" {\n    secret_key = \"hunter2\"\n  }",
    "shared: &it hunter2\npassword: *it",
    "shared: &it {pass: hunter2}\nstringData: *it",
    "a: b # once ghp_hunter2hunter2hunter2",
    "a: |\n  -----BEGIN RSA PRIVATE KEY-----\n  hunter2hunter2\n  -----END RSA PRIVATE KEY-----",
    "kind: Secret\nstringData: {pin: hunter2SECRET}",
    "{target: {kind: Secret}, patch: {data: {tls.key: hunter2}}}",
    "[default]\naws_secret_access_key = hunter2\n",
    "admin.password: $2a$10$hunter2",
    "PASSWORD_PROD: hunter2SECRET",
    "public_api_password: hunter2SECRET",
    "GITHUB_TOKEN_CI: hunter2SECRET",
    "secret_key_base: hunter2SECRET",
    "routingKey: hunter2SECRET",
    "passwords: {admin: hunter2SECRET}",
    "{shared: &it hunter2SECRET, tokens: {ci: *it}}",
    "password: hunter2Xk9Lm4Pw8Zq<a>b",
    "password: x<a>hunter2SECRET",
    "password: hunter2SECRET$(x",
    "password: #hunter2SECRET",
    "password: &hunter2SECRET",
    "password: {hunter2SECRET}",
    "dsn: AccountName=a;AccountKey=/hunter2SECRET==",
    "[default]\naws_secret_access_key = /hunter2SECRET/x\n",
    "a: password => 'hunter2'",
    "a: password := 'hunter2'",
    "a: <server><password>hunter2</password></server>",
    "a: curl -u me:hunter2SECRET https://host.example",
    "a: LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBLRVktLS0tLQohunter2hunter2",
    "a: https://api.telegram.org/bot123:hunter2/sendMessage",
];

/// Files in which `hunter2` or `hunter` is masked, but which may be committed.
const DOUBTFUL: &[&str] = &[
    "kind: Secret\nstringData: {pin: hunter2}",
    "kind: Secret\nstringData:\n  pin: hunter2: x",
    "password: your-hunter",
    "password: hunter2 # notsecret",
    "a: [\npassword: hunter",
    "a: [\npassword: |\n  hunter\nb: c",
    "a: [\n- name: TOKEN\n  value: hunter",
];

const HARMLESS: &[&str] = &[
    "url: ssh://git@host.example:22/x",
    "url: git::git@host.example:acme/x.git?ref=v1.0.0",
    "url: https://a-very-long-organisation@dev.azure.com/a-very-long-organisation/p/_git/r",
    "url: https://social.example:8443/users/@me",
    "url: https://host.example/a?key=state&auth=oidc",
    "url: https://USER:TOKEN@HOST",
    "image: registry.example:5000/a/b:1.2@sha256:0123456789abcdef0123456789abcdef",
    "image: nginx:1.27@sha256:0123456789abcdef0123456789abcdef",
    "member: serviceAccount:crossplane@acme.iam.gserviceaccount.com",
    "{secretName: aws-creds, secretKey: credentials, existingSecret: db-2}",
    "secretKey: oauth2ClientSecret",
    "clientSecret: $oidc.clientSecret",
    "clientSecret: $argocd-sso:clientSecret",
    "password: '{{ .Values.password }}'",
    "password: ${PASSWORD}",
    "password: <your password>",
    "token: abc123...",
    "password: <path:secret/data/db#password>",
    "token: /var/run/secrets/aws/token",
    "automountServiceAccountToken: false",
    "{key: crossplane.tfstate, kms_encryption_key: projects/a/keys/b, credentials: gcp-credentials}",
    "client_secret = local.azure.clientSecret",
    "kind: Secret\nstringData: {type: helm, url: 'https://charts.example', name: charts}",
    "description: 'An invalid token: expired or revoked'",
    "url: https://a-very-long-account-name@bitbucket.org/acme/x.git",
    "versions: {api-token: 1.2.3, function-github-token: v1.0.0-rc.1}",
    "{basicAuth: disabled, usePassword: off, id-token: write, sendToken: 0}",
    "{privateKey: /certs/tls, token: 'file:///run/t', encryption_key: alias/terraform}",
    "password: op://platform/db/password",
    "password: projects/acme/secrets/db/versions/1",
    "password: '%(DB_PASSWORD)s'",
    "password: prefix-${PASSWORD}",
    "password: !vault ''",
    "{existingSecretPassword: db-2, proxy_pass: 'http://backend:8080'}",
    "{passwordSecretName: db-7d9f8b6c5d4f3a2b1, token_url: 'https://id.example/aB3dE6gH9/token'}",
    "credentials: {source: Secret, clientId: aB3dE6gH9}",
    "token: {secretName: ci-7d9f8b6c5d4f3a2b1, key: token}",
    "url: https://host.example/a?token=&state=aB3dE6gH9",
    "tags: {token-service: 3f9a1b2c4d5e6f7a8b9c0d1e2f3a4b5c6d7e8f90}",
    "urls: ['https://host.example:8443','ann@Acme1.example']",
    "vault.hashicorp.com/agent-inject-secret-db-password: database/creds/app",
    "checksum/secret: 3f9a1b2c4d5e6f7a8b9c0d1e2f3a4b5c6d7e8f903f9a1b2c4d5e6f7a8b9c0d1e",
    "{imagePullSecret: regcred-7d9f8b6c5d4f3a2b1, MAX_TOKEN: '4096', CREATE_TOKEN: never}",
    "a: docker run -u 1000:1000 curlimages/curl",
    "a: <password>${env.PASSWORD}</password>",
];

#[test]
fn a_credential_is_masked_and_refused() {
    for text in EXPOSED {
        assert!(!mask_file(text).contains("hunter2"), "{text}");
        assert!(!exposed_in(text).is_empty(), "{text}");
    }
}

#[test]
fn what_may_be_a_credential_is_only_masked() {
    for text in DOUBTFUL {
        assert!(!mask_file(text).contains("hunter"), "{text}");
        assert!(exposed_in(text).is_empty(), "{text}");
    }
}

#[test]
fn names_references_and_digests_are_left_alone() {
    for text in HARMLESS {
        assert_eq!(mask_file(text), *text);
    }
}

#[test]
fn only_the_credential_is_masked() {
    assert_eq!(mask("see https://me:p@s@host.example/@x"), "see https://me:***@host.example/@x");
    assert_eq!(mask_file("token: |\n  ab\r\n  é\nb: c\n"), "token: |\n  **\r\n  **\nb: c\n");
    assert_eq!(mask_refused("`Route53Zone` or \"wJalr/x+K7\""), "`Route53Zone` or \"**********\"");
}

#[test]
fn a_credential_that_was_there_before_is_not_introduced() {
    let count = |old: &str, new: &str| introduced(Some(old.as_bytes()), new.as_bytes()).len();
    assert_eq!(count("token: hunter2", "a: b\ntoken: \"hunter2\""), 0);
    assert_eq!(count("token: hunter2", "token: hunter3"), 1);
    assert_eq!(count("name: hunter2", "token: hunter2"), 1);
}

#[test]
fn a_credential_in_git_is_known_though_its_file_has_runaway_aliases() {
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let old = format!("token: hunter2\na0: &a0 x\n{}", (1..6).map(level).collect::<String>());
    let committed = [("old.yaml".to_owned(), old.as_bytes().into())].into();
    let is_refused = |new: &str| {
        let changes = [("new.yaml".to_owned(), Some(new.as_bytes().into()))].into();
        refuse_changes(&committed, &changes, b"").is_err()
    };
    assert_eq!((is_refused("token: hunter2"), is_refused("token: hunter3")), (false, true));
}

#[test]
fn known_credentials_are_masked_where_they_stand_alone() {
    let mut known = Known::in_files(["{token: ab, password: ab-cd}"]);
    assert_eq!(known.mask("ab-cd, ab, abc, ef"), "*****, **, abc, ef");
    known.add("ef");
    assert_eq!(known.mask("ef"), "**");
}

#[test]
fn masking_any_text_keeps_its_length_and_its_lines() {
    for_seeds(2000, |random| {
        let sample = random.choice([EXPOSED, DOUBTFUL, HARMLESS].concat()).unwrap();
        let text = String::from_utf8_lossy(&garbled(sample, random)).into_owned();
        for masked in [mask_file(&text), mask_refused(&text)] {
            assert_eq!(masked.len(), text.len(), "{text:?}");
            assert!(masked.match_indices('\n').eq(text.match_indices('\n')), "{text:?}");
        }
    });
}

#[test]
fn nothing_that_is_generated_is_masked() {
    let snapshots = walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/snapshots"));
    let entries =
        snapshots.into_iter().filter_entry(|it| it.file_name() != "base").map(Result::unwrap);
    let files: Vec<_> = entries.filter(|entry| entry.file_type().is_file()).collect();
    assert!(!files.is_empty());
    for file in files {
        let text = std::fs::read_to_string(file.path()).unwrap();
        for (masked, line) in mask_file(&text).lines().zip(text.lines()) {
            assert_eq!(masked, line, "{}", file.path().display());
        }
    }
}

#[test]
fn the_quick_look_misses_nothing_that_the_search_finds() {
    for_seeds(2000, |random| {
        let sample = random.choice([EXPOSED, DOUBTFUL].concat()).unwrap();
        let text = String::from_utf8_lossy(&garbled(sample, random)).into_owned();
        let found = in_parsed_file(&text, &yaml::parse(&text).unwrap_or_default());
        assert!(found.is_empty() || cue::is_in(&text), "{text:?}");
    });
}
