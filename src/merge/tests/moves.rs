//! Which files count as moved, and which are only look-alikes.

use super::*;

const VALUES: &str = "# Values of podinfo\npodinfo:\n  replicas: 1\n  logLevel: info\n";

fn provider(name: &str) -> String {
    format!(
        "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata:\n  name: {name}\nspec:\n  a: 1\n"
    )
}

fn chart(name: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: 0.0.0\n")
}

fn moves(base: &[(&str, &str)], user: &[(&str, &str)]) -> Vec<String> {
    find_moves(&tree(base), &tree(user)).iter().map(|(from, to)| format!("{from} {to}")).collect()
}

#[test]
fn a_file_is_found_by_its_object_its_lines_or_its_extension() {
    let (s3, edited) =
        (provider("s3"), "kind: Provider\napiVersion: pkg.crossplane.io/v1\nmetadata: {name: s3}");
    assert_eq!(
        moves(&[("a.yaml", &s3)], &[("b.yaml", edited), ("c.yaml", &provider("rds"))]),
        ["a.yaml b.yaml"]
    );
    assert_eq!(
        moves(&[("a.yaml", VALUES)], &[("b.yaml", &VALUES.replace("1", "3"))]),
        ["a.yaml b.yaml"]
    );
    assert_eq!(moves(&[("a.yaml", VALUES)], &[("a.yml", "other: 1\n")]), ["a.yaml a.yml"]);
}

#[test]
fn files_without_a_mark_of_their_own_follow_their_folder() {
    let (a, b) = (chart("a"), chart("b"));
    let charts = |root: &str| {
        [
            ("a/Chart.yaml", a.as_str()),
            ("a/values.yaml", "{}\n"),
            ("b/Chart.yaml", &b),
            ("b/values.yaml", "{}\n"),
        ]
        .map(|(path, text)| (format!("{root}/{path}"), Bytes::from(text.as_bytes())))
    };
    let found = find_moves(&charts("apps").into(), &charts("charts").into());
    assert_eq!(found.len(), 4);
    assert!(found.iter().all(|(from, to)| from.replace("apps", "charts") == *to));
}

#[test]
fn look_alikes_are_not_moves() {
    let none: [&str; 0] = [];
    let s3 = provider("s3");
    assert_eq!(moves(&[("s3.yaml", &s3)], &[("rds.yaml", &provider("rds"))]), none);
    assert_eq!(moves(&[("a.yaml", &s3)], &[("b.yaml", &s3), ("c.yaml", &s3)]), none);
    let (a, own) = (chart("a"), chart("own"));
    let base = [("a/Chart.yaml", a.as_str()), ("a/values.yaml", VALUES)];
    assert_eq!(moves(&base, &[("own/Chart.yaml", &own), ("own/values.yaml", VALUES)]), none);
    let base = [("dev.yaml", VALUES), ("prod.yaml", VALUES)];
    assert_eq!(moves(&base, &[("prod.yaml", VALUES), ("staging.yaml", VALUES)]), none);
    let base = [("dev/a.yaml", s3.as_str()), ("prod/a.yaml", &s3)];
    assert_eq!(moves(&base, &[("prod/a.yaml", &s3), ("staging/a.yaml", &s3)]), none);
}
