//! Fills in the command that `add resource` offers for the fields that are missing.

use super::Sandbox;

impl Sandbox {
    /// Adds a resource with made-up values, which may take one refusal that names all its fields.
    #[track_caller]
    pub fn add_resource_with_any_values(&self, arguments: &str) {
        let run = self.run(&format!("add resource {arguments}"));
        if run.code == Some(0) {
            return;
        }
        let run = run.exits(2).says("required field");
        let offered =
            run.stderr.lines().last().unwrap().trim().strip_prefix("planewright ").unwrap();
        let fill = |word: String| {
            let Some((path, blank)) = word.split_once("=<") else { return word };
            let has_maps = run.mentions(&format!("  {path} takes a list, each item a map"));
            let value = match blank.trim_end_matches('>') {
                "number" => "1",
                "map" => "{}",
                "list" if has_maps => "[{}]",
                "text" | "list" => "example",
                choices => choices.split('|').next().unwrap(),
            };
            format!("{path}={value}")
        };
        let words: Vec<String> = shlex::split(offered).unwrap().into_iter().map(fill).collect();
        self.run(&shlex::try_join(words.iter().map(String::as_str)).unwrap()).success();
    }
}
