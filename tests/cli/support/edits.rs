//! The hand edits of `tests/tables/hand-edits.yaml`, as commits to a platform.

use std::collections::BTreeMap;
use std::fs;

use serde::Deserialize;
use serde_json::Value;

use super::{Sandbox, project_path};

type Texts = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    parts: Texts,
    cases: BTreeMap<String, Case>,
}

/// It starts with an Application that prunes, a Bucket and a ConfigMap.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    #[serde(skip)]
    pub name: String,
    /// Whether only the real Crossplane shows what it does.
    pub crossplane: bool,
    before: Edit,
    /// A commit that is synced between the start and the change.
    earlier: Edit,
    change: Edit,

    /// Each is an action and an object.
    pub cloud: Vec<String>,
    pub cluster: Vec<String>,
    pub spared: Vec<String>,
    /// The names that need a trailer, where those are not the destructive ones of `cloud`.
    pub allow: Option<Vec<String>>,
}

/// Made in the order of these fields, below the folder `edits`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Edit {
    /// The name of a part, or else a text.
    write: Texts,
    /// By path, each old text with the new one.
    edit: BTreeMap<String, Texts>,
    r#move: Texts,
    delete: Vec<String>,
}

pub struct Edits {
    pub repo: Sandbox,
    pub cases: Vec<Case>,
    parts: Texts,
}

impl Edits {
    /// A platform that has the start of each case that `is_wanted`.
    pub fn start(is_wanted: impl Fn(&Case) -> bool) -> Self {
        let text = fs::read_to_string(project_path("tests/tables/hand-edits.yaml")).unwrap();
        let mut data: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
        data.apply_merge().unwrap();
        let Table { parts, cases } = serde_yaml::from_value(data).unwrap();
        let cases = cases.into_iter().map(|(name, case)| Case { name, ..case }).filter(is_wanted);
        let repo = Sandbox::init(
            "--cloud aws --set clouds.aws.services=[ec2,s3] --set crossplane.functions=[go-templating] \
             --pin provider-aws=v2.6.0",
        );
        let edits = Self { repo, cases: cases.collect(), parts };
        edits.repo.write("edits/root.yaml", &edits.parts["root"]);
        let usual =
            [("apps/CASE", "app"), ("CASE/bucket", "bucket"), ("CASE/settings", "settings")];
        let write = usual.map(|(path, part)| (format!("{path}.yaml"), part.to_owned())).into();
        let usual = Edit { write, ..Edit::default() };
        for case in &edits.cases {
            edits.make(&usual, case);
            edits.make(&case.before, case);
        }
        edits.repo.commit_all();
        edits
    }

    /// Commits what some cases have between their start and their change. Returns whether any has.
    pub fn commit_earlier(&self) -> bool {
        self.cases.iter().for_each(|case| self.make(&case.earlier, case));
        let has_any = !self.repo.git("status --porcelain").is_empty();
        has_any.then(|| self.repo.commit_all()).is_some()
    }

    /// Commits a case's change, and returns what `plan` says of that commit.
    pub fn commit_and_plan(&self, case: &Case) -> Value {
        self.make(&case.change, case);
        self.repo.commit_all();
        let run = self.repo.run("plan --base HEAD~1 --output json");
        let plan = run.json();
        run.exits(if plan["trailers"] == serde_json::json!([]) { 0 } else { 3 });
        plan
    }

    fn make(&self, edit: &Edit, case: &Case) {
        let named = |text: &str| text.replace("CASE", &case.name);
        let place = |path: &str| format!("edits/{}", named(path));
        for (path, text) in &edit.write {
            self.repo.write(&place(path), named(self.parts.get(text).unwrap_or(text)));
        }
        for (path, replacements) in &edit.edit {
            for (old, new) in replacements {
                let text = self.repo.read(&place(path));
                assert!(text.contains(&named(old)), "{}: {path} lacks {old}", case.name);
                self.repo.write(&place(path), text.replace(&named(old), &named(new)));
            }
        }
        for (from, to) in &edit.r#move {
            fs::rename(self.repo.path(&place(from)), self.repo.path(&place(to))).unwrap();
        }
        edit.delete.iter().for_each(|path| fs::remove_file(self.repo.path(&place(path))).unwrap());
    }
}

/// The entries of one of a plan's lists, each as an action and an object, sorted.
pub fn entries(plan: &Value, list: &str) -> Vec<String> {
    let line = |it: &Value| ["action", "object"].map(|key| it[key].as_str().unwrap()).join(" ");
    let mut lines = Vec::from_iter(plan[list].as_array().unwrap().iter().map(line));
    lines.sort();
    lines
}
