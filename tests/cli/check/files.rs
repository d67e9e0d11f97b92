//! The rules about files, and files as people save them.

use super::platform::{BUCKET, DEV, platform};
use crate::support::Sandbox;

const SECRET: &str =
    "apiVersion: v1\nkind: Secret\nmetadata: {name: repo}\nstringData:\n  url: https://x.example\n";
const SPEC: &str = "format: 1\nname: acme\nrepo: {url: 'https://github.com/acme/platform.git'}\n";

#[test]
fn invalid_yaml() {
    platform()
        .edit(BUCKET, "    region", "\tregion")
        .finds(&format!("error invalid-yaml {BUCKET}:7"), "tabs");
    platform()
        .with("notes.yaml", "a: [\n")
        .finds("warning invalid-yaml notes.yaml:1", "invalid YAML");
    platform()
        .with("tool.yaml", "{{ if .x }}\na: b\n{{ end }}\n")
        .with("tsconfig.json", "{,/**/")
        .passes();
}

#[test]
fn a_file_that_is_too_large_to_read_is_a_warning() {
    let padding = "#".repeat(17 << 20);
    platform()
        .append(BUCKET, &padding)
        .finds(&format!("warning invalid-yaml {BUCKET}:1"), "16 MiB");
    platform().with("notes.yaml", &padding).finds("warning invalid-yaml notes.yaml:1", "16 MiB");
    platform().with("dashboard.json", &padding).passes();
}

#[test]
fn yaml_that_argo_cd_reads_all_the_same_is_a_warning() {
    for value in ["'eu-west-1'# Ireland", "[-]"] {
        let lax = platform().edit(BUCKET, "eu-west-1", value);
        lax.finds(&format!("warning invalid-yaml {BUCKET}:7"), "");
    }
}

#[test]
fn a_file_that_does_not_parse_is_not_also_missing() {
    let broken = platform().append("providers/s3.yaml", "  a: b: c\n");
    broken.finds("error invalid-yaml providers/s3.yaml:6", "");
}

#[test]
fn duplicate_key() {
    platform()
        .append(BUCKET, "  forProvider: {region: a}\n")
        .finds(&format!("error duplicate-key {BUCKET}:9"), "`forProvider`");
    let labelled = |labels| platform().edit(BUCKET, "logs", &format!("logs\n  labels: {labels}"));
    labelled("{a: b, a: b}").finds(&format!("warning duplicate-key {BUCKET}:5"), "`a`");
    labelled("{a: b, a: b, c: d, c: e}").finds(&format!("error duplicate-key {BUCKET}:5"), "`c`");
    let many: String = (0..20).map(|number| format!("k{number}: v, ")).collect();
    labelled(&format!("{{{many}k3: w}}")).finds(&format!("error duplicate-key {BUCKET}:5"), "`k3`");
    platform().with("data.yaml", "a: &a {x: 1}\nb: {<<: *a, x: 2}\n").passes();
}

#[test]
fn conflict_marker() {
    let conflict = "<<<<<<< HEAD\n  a: 1\n=======\n  a: 2\n>>>>>>> main\n";
    platform()
        .append(BUCKET, conflict)
        .finds(&format!("error conflict-marker {BUCKET}:9"), "merge");
    platform().append(BUCKET, "# <<<<<<< and\n# >>>>>>> are markers\n").passes();
}

#[test]
fn retyped_value() {
    platform().edit(DEV, "\"4\"", "4").finds(&format!("error retyped-value {DEV}:5"), "quotes");
    let labelled =
        |value| platform().edit(BUCKET, "logs", &format!("logs\n  labels: {{country: {value}}}"));
    labelled("no").finds(&format!("error retyped-value {BUCKET}:5"), "a boolean");
    labelled("'no'").passes();
}

#[test]
fn kustomize_reads_no_as_text_but_not_true() {
    let setting = |value| {
        platform().append("argocd/install/argocd-cm.yaml", &format!("  exec.enabled: {value}\n"))
    };
    setting("no").passes();
    setting("true").finds("error retyped-value argocd/install/argocd-cm.yaml:7", "a boolean");
}

#[test]
fn exposed_credential() {
    let secret = |line: &str| platform().with("config/repo.yaml", format!("{SECRET}{line}"));
    secret("  password: pa$$w0rd\n")
        .finds("error exposed-credential config/repo.yaml:6", "`password`");
    secret("  password: hammock\n").finds("error exposed-credential config/repo.yaml:6", "");
    secret("  type: helm\n  password: ${PASSWORD}\n  token: change-me\n").passes();
    let url = platform().edit("argocd/apps/config.yaml", "https://", "https://me:hunter2@");
    url.finds("error exposed-credential argocd/apps/config.yaml:8", "URL");
}

#[test]
fn what_only_resembles_a_credential_passes() {
    for entry in [
        "key: ssh-ed25519 AAAAC3Nz me@host",
        "accesskey: uploader",
        "token: fake",
        "password: '777777'",
        "DB_USER: hammock\n  DB_PASSWORD: hammock",
        "token: billing-mock",
        "secretkey: the-key-goes-here",
        ".dockerconfigjson: '{}'",
        "htpasswd: |\n    # Add users with htpasswd -nB.\n    #\n    # One a line.",
        "password: hunter2 # gitleaks:allow",
        "dsn: https://0123456789abcdef0123456789abcdef@o1.ingest.sentry.io/2",
        "feed: https://social.example:8443/users/@me",
    ] {
        platform().with("config/repo.yaml", format!("{SECRET}  {entry}\n")).passes();
    }
}

#[test]
fn encoded_values_are_judged_by_what_they_stand_for() {
    let secret =
        |value| platform().with("config/repo.yaml", format!("{SECRET}data:\n  token: {value}"));
    // `/var/run/token`, `change-me`, `minioadmin` and `hunter2`.
    secret("L3Zhci9ydW4vdG9rZW4=").passes();
    secret("Y2hhbmdlLW1l").passes();
    secret("bWluaW9hZG1pbg==").finds("warning exposed-credential config/repo.yaml:7", "`token`");
    secret("aHVudGVyMg==").finds("error exposed-credential config/repo.yaml:7", "`token`");
}

#[test]
fn copies_of_a_credential_are_reported_once() {
    platform()
        .with("config/repo.yaml", format!("{SECRET}  token: hunter2"))
        .copy("config/repo.yaml", "archive/repo.yaml")
        .finds("error exposed-credential config/repo.yaml:6", "`token`");
}

#[test]
fn no_finding_shows_a_credential() {
    let one_line = "{apiVersion: v1, kind: Secret, metadata: {name: 7}, stringData: {a: hunter2}}";
    let platform = platform()
        .with("config/a.yaml", format!("{SECRET}  password: hunter2\n  password: hunter2\n"))
        .with("config/b.yaml", format!("{SECRET}  pin: hunter2: x\n"))
        .with("config/c.yaml", one_line)
        .edit(DEV, "https://github.com/acme", "https://me:hunter2@github.com/other");
    for format in ["text", "json", "sarif", "github", "gitlab"] {
        let run = platform.run(&format!("check --output {format}")).exits(1);
        run.says("config/a.yaml").says("config/b.yaml").says("config/c.yaml").never_says("hunter2");
    }
    platform.run("graph").success().never_says("hunter2");
}

#[test]
fn two_stars_before_a_slash_need_that_slash() {
    let stray = "infrastructure/dev/renovate.json";
    let reading = |setting: &str| {
        let source = format!("infrastructure/dev\n    directory: {{recurse: true, {setting}}}");
        platform().copy("renovate.json", stray).edit(DEV, "infrastructure/dev", &source)
    };
    reading("exclude: '**/renovate.json'").finds(&format!("error not-a-manifest {stray}:1"), "");
    reading("exclude: '**renovate.json'").passes();
    reading("include: '{*.yaml,**/*.json}'").passes();
}

#[test]
fn not_a_manifest() {
    let stray = "config/renovate.json";
    platform()
        .copy("renovate.json", stray)
        .finds(&format!("error not-a-manifest {stray}:1"), "`kind`");
    platform()
        .append(BUCKET, "---\na: b\n")
        .finds(&format!("error not-a-manifest {BUCKET}:10"), "`kind`");
    platform()
        .edit(BUCKET, "eu-west-1", "{{ region }}")
        .finds(&format!("error not-a-manifest {BUCKET}:7"), "placeholder");
    platform().with("config/notes.yaml", "owner: me\n").passes();
    platform()
        .with("config/Chart.yml", "apiVersion: v2\nname: config\nversion: 1.0.0\n")
        .finds("error not-a-manifest config/Chart.yml:1", "named Chart.yaml");
}

#[test]
fn overlays_that_are_read_as_a_directory_are_reported_once() {
    let mut platform =
        platform().edit(DEV, "    path:", "    directory: {recurse: true}\n    path:");
    for overlay in ["infrastructure/dev/a", "infrastructure/dev/b"] {
        let kustomization = "kind: Kustomization\nresources: [bucket.yaml]\n";
        platform = platform
            .with(&format!("{overlay}/kustomization.yaml"), kustomization)
            .copy(BUCKET, &format!("{overlay}/bucket.yaml"));
    }
    platform
        .finds("error not-a-manifest infrastructure/dev/a/kustomization.yaml:1", "1 other file");
}

#[test]
fn invalid_spec() {
    let spec = |more: &str| platform().with("planewright.yaml", format!("{SPEC}{more}"));
    spec("").passes();
    spec("cluods: {}\n").finds("warning invalid-spec planewright.yaml:4", "cluods");
    spec("check: {ignore: [{rule: missing-paht}]}\n")
        .finds("warning invalid-spec planewright.yaml:4", "`missing-path`");
    // The spec's URL still counts.
    spec("cluods: {}\n")
        .edit(DEV, "infrastructure/dev", "nowhere")
        .0
        .run("check")
        .exits(1)
        .says("missing-path");
}

#[test]
fn a_comment_or_the_spec_silences_a_rule() {
    let broken = |to| platform().edit(DEV, "    path: infrastructure/dev", to);
    broken("    path: x # planewright: ignore shared-object, missing-path").passes();
    broken("    # planewright: ignore missing-path\n    path: x").passes();
    broken("    path: x # planewright: ignore shared-object")
        .finds(&format!("error missing-path {DEV}:11"), "");
    let ignoring = |path| {
        let entry = format!("{SPEC}check: {{ignore: [{{rule: missing-path, path: '{path}'}}]}}");
        broken("    path: x").with("planewright.yaml", entry)
    };
    ignoring("argocd/apps").passes();
    ignoring("*/dev.yaml").run("check").success().says("1 silenced");
    ignoring("config/*").finds(&format!("error missing-path {DEV}:11"), "");
}

#[test]
fn files_as_people_save_them_pass() {
    let platform = platform();
    for (path, bytes) in platform.0.files() {
        let text = String::from_utf8(bytes).unwrap();
        let text = if path.starts_with("config/") {
            format!("---\n# note\n---\n{text}---\n")
        } else {
            text
        };
        platform.0.write(&path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    let chart = "apiVersion: v2\nname: web\nversion: 1.0.0\n";
    platform
        .copy("providers/s3.yaml", "providers/s3.yml")
        .without("providers/s3.yaml")
        .with("config/empty.yaml", "")
        .with("config/binary.yaml", [0xff, 0, 0xfe, 0x80, 1])
        .with("charts/web/Chart.yaml", chart)
        .with("charts/web/templates/a.yaml", "{{- range .Values.x }}\nkind: {{ . }}\n{{- end }}\n")
        .with(".planewright/base/x.yaml", "a: [")
        .passes();
}

#[cfg(unix)]
#[test]
fn symlinks_neither_loop_nor_count_as_missing() {
    let platform = platform().edit(
        "argocd/install/kustomization.yaml",
        "resources:",
        "resources:\n  - loop/more",
    );
    std::os::unix::fs::symlink("..", platform.0.path("argocd/install/loop")).unwrap();
    std::os::unix::fs::symlink("self.yaml", platform.0.path("config/self.yaml")).unwrap();
    platform.passes();
}

#[test]
fn what_is_unused_gives_only_warnings() {
    let platform = platform().copy(DEV, "examples/app.yaml").edit(
        "examples/app.yaml",
        "infrastructure/dev",
        "yours",
    );
    platform.finds("warning missing-path examples/app.yaml:11", "");
}

#[test]
fn a_kustomization_that_nothing_reaches_gives_only_warnings() {
    let spare = platform().with("old/kustomization.yaml", "resources: [gone.yaml]");
    spare.finds("warning missing-path old/kustomization.yaml:1", "");
}

#[test]
fn a_credential_is_an_error_even_where_nothing_syncs_it() {
    let left_out = platform().with("argocd/install/repo.yaml", format!("{SECRET}  token: hunter2"));
    left_out.finds("error exposed-credential argocd/install/repo.yaml:6", "`token`");
}

#[test]
fn random_damage_never_crashes_the_check() {
    let mut random = fastrand::Rng::with_seed(5);
    let scraps =
        ["", "é", "{{", "[]", ": ", "\n", "&a ", "*a", "null", "../", "\"", "- ", "@", "\r"];
    for _ in 0..40 {
        let platform = platform();
        for (path, bytes) in platform.0.files() {
            let mut text = String::from_utf8(bytes).unwrap();
            if random.bool() {
                let start = random.usize(..text.len());
                let end = (start + random.usize(..12)).min(text.len());
                text.replace_range(start..end, random.choice(scraps).unwrap());
                platform.0.write(&path, text);
            }
        }
        let run = platform.run("check");
        assert!(matches!(run.code, Some(0 | 1)), "{}", run.stderr);
    }
}

#[test]
fn a_component_that_nothing_lists_gives_only_warnings() {
    let sandbox = Sandbox::new();
    sandbox.write("gpu/kustomization.yaml", "kind: Component\nresources: [gone.yaml]");
    sandbox.run("check").success().says("1 warning");
    sandbox.write("prod/kustomization.yaml", "components: [../gpu]");
    sandbox.run("check").exits(1);
}
