//! The same files as a template for copier or cruft, with one variable: the repository's URL.

use std::fs;
use std::path::{Path, PathBuf};

use crate::lab::Lab;
use crate::measure::Job;
use crate::platform::{Files, URL};

#[derive(Clone, Copy)]
pub enum Generator {
    Copier,
    Cruft,
}

impl Generator {
    pub const ALL: [Self; 2] = [Self::Copier, Self::Cruft];

    pub fn name(self) -> &'static str {
        match self {
            Self::Copier => "copier",
            Self::Cruft => "cruft",
        }
    }
}

/// A Git repository, since neither tool can update from anything else.
pub struct Template<'l> {
    lab: &'l Lab,
    generator: Generator,
    dir: PathBuf,
}

impl<'l> Template<'l> {
    pub fn new(lab: &'l Lab, generator: Generator, files: &Files) -> Self {
        let template = Self { lab, generator, dir: lab.folder() };
        lab.git(&template.dir, &["init", "-q"]);
        match generator {
            Generator::Copier => {
                template.write("copier.yml", &format!("_subdirectory: files\nurl: {URL}\n"));
                let answers = "files/{{ _copier_conf.answers_file }}.jinja";
                template.write(answers, "{{ _copier_answers | to_nice_yaml }}");
            }
            Generator::Cruft => {
                let settings = format!(r#"{{"folder": "platform", "url": "{URL}"}}"#);
                template.write("cookiecutter.json", &settings);
            }
        }
        template.release(files);
        template
    }

    /// Commits and tags the files as the template's next version.
    pub fn release(&self, files: &Files) {
        for (path, text) in files {
            let (path, text) = match self.generator {
                // copier is spared the rendering of a file that needs none.
                Generator::Copier if !text.contains(URL) => (format!("files/{path}"), text.clone()),
                Generator::Copier => (format!("files/{path}.jinja"), jinja(text, "url")),
                Generator::Cruft => {
                    (format!("{{{{cookiecutter.folder}}}}/{path}"), jinja(text, "cookiecutter.url"))
                }
            };
            self.write(&path, &text);
        }
        self.lab.commit_all(&self.dir);
        let number = self.lab.git(&self.dir, &["rev-list", "--count", "HEAD"]);
        self.lab.git(&self.dir, &["tag", &format!("v{}.0.0", number.trim())]);
    }

    /// Writes and commits a new project.
    pub fn create(&self) -> Job<'l> {
        let (job, template) = (Job::new(self.lab), self.dir.to_str().unwrap());
        let job = match self.generator {
            Generator::Copier => job.then(self.tool(), ["copy", "-q", "--defaults", template, "."]),
            Generator::Cruft => job.then(self.tool(), ["create", "-y", template]).enter("platform"),
        };
        job.then("git", ["init", "-q"]).then_commit()
    }

    /// Brings a project up to the last release, and commits it.
    pub fn update(&self, project: &Path) -> Job<'l> {
        let job = Job::in_copy_of(self.lab, project);
        match self.generator {
            Generator::Copier => {
                job.then(self.tool(), ["update", "-q", "--defaults"]).then_commit()
            }
            Generator::Cruft => job.then(self.tool(), ["update", "-y"]).then_commit(),
        }
    }

    fn tool(&self) -> PathBuf {
        self.lab.python_tool(self.generator.name())
    }

    fn write(&self, path: &str, text: &str) {
        let file = self.dir.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

/// A template that renders as `text`.
fn jinja(text: &str, url_variable: &str) -> String {
    let marked = ["{{", "{%", "{#"].iter().any(|mark| text.contains(mark));
    let literal = |part: &str| {
        if marked { format!("{{% raw %}}{part}{{% endraw %}}") } else { part.to_owned() }
    };
    text.split(URL).map(literal).collect::<Vec<_>>().join(&format!("{{{{ {url_variable} }}}}"))
}
