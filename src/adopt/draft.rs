//! The spec as it grows, one proposal at a time, and valid after each.

use serde::Serialize;
use serde_json::{Value, json};

use super::LeftAlone;
use super::survey::{Survey, folder};
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::inventory::{App, FileNode, Object};
use crate::pins::{self, Manifests};
use crate::platform::Platform;
use crate::spec::layout::Place;
use crate::spec::{self, Setting, Spec, SpecFile};
use crate::tree::Tree;
use crate::{render, yaml};

#[derive(Clone, Serialize)]
pub struct Inference {
    /// The spec's key, with dots.
    pub key: String,
    pub value: Value,
    /// Where it was read.
    pub file: String,
}

/// Keys that stand or fall together.
#[derive(Default)]
pub struct Proposal(Vec<Inference>);

impl Proposal {
    /// Proposes a key, unless its value is `None`.
    pub fn set(&mut self, key: impl Into<String>, value: impl Serialize, file: &str) {
        let value = json!(value);
        if !value.is_null() {
            self.0.push(Inference { key: key.into(), value, file: file.to_owned() });
        }
    }

    /// Proposes the text at `path` of a manifest, if there is any.
    pub fn copy(&mut self, key: impl Into<String>, from: FileNode, path: &str) {
        self.set(key, from.text_at(path), &from.file.path);
    }

    /// Records how a part's name, folder and file differ from `usual`.
    pub fn place(&mut self, part: &str, usual: &Place, name: &str, path: Option<&str>, file: &str) {
        let differences = [
            ("name", Some(name).filter(|name| *name != usual.name)),
            ("path", path.filter(|path| *path != usual.path && !path.is_empty())),
            ("file", Some(file).filter(|file| *file != usual.file)),
        ];
        let placement: serde_json::Map<_, _> = differences
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?.into())))
            .collect();
        self.set(format!("layout.{part}"), Some(placement).filter(|it| !it.is_empty()), file);
    }

    pub fn place_app(&mut self, part: &str, usual: &Place, app: &App) {
        self.place(part, usual, app.object.name, folder(app), app.object.path());
    }

    pub fn place_object(&mut self, part: &str, usual: &Place, object: &Object) {
        self.place(part, usual, object.name, None, object.path());
    }
}

pub struct Draft<'a> {
    user_files: &'a Tree,
    /// The pins in the platform's files, and in no rival's.
    manifests: Manifests,
    settings: &'a [Setting],
    data: Value,
    spec: Spec,
    pub inferences: Vec<Inference>,
    pub refused: Vec<LeftAlone>,
}

impl<'a> Draft<'a> {
    pub fn new(survey: &Survey<'a>, settings: &'a [Setting], essentials: Proposal) -> Result<Self> {
        let data = with(&json!({"format": spec::FORMAT}), std::slice::from_ref(&essentials));
        let user_files = &survey.project.files;
        let pinning =
            survey.pinning_files().into_iter().filter_map(|path| user_files.get_key_value(path));
        let manifests = Manifests::read(
            &Tree::new(),
            &pinning.map(|(path, it)| (path.clone(), it.clone())).collect(),
        );
        let essential_settings: Vec<Setting> = settings
            .iter()
            .filter(|it| it.is_within("repo") || it.is_within("name"))
            .cloned()
            .collect();
        let spec = file_of(&data, &essential_settings)?.parse()?;
        Ok(Self {
            user_files,
            manifests,
            settings,
            data,
            spec,
            inferences: essentials.0,
            refused: Vec::new(),
        })
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Keeps as many of the proposals as fit. Halving finds the odd one among thousands quickly.
    pub fn consider(&mut self, mut proposals: Vec<Proposal>) {
        proposals.retain(|proposal| !proposal.0.is_empty());
        if proposals.is_empty() {
            return;
        }
        let data = with(&self.data, &proposals);
        match self.try_out(&data) {
            Ok(spec) => {
                (self.data, self.spec) = (data, spec);
                self.inferences.extend(proposals.into_iter().flat_map(|proposal| proposal.0));
            }
            Err(error) if proposals.len() == 1 => {
                let first = &proposals[0].0[0];
                self.refused.push(LeftAlone {
                    file: first.file.clone(),
                    reason: format!("no `{}`: {error}", first.key),
                });
            }
            Err(_) => {
                let second_half = proposals.split_off(proposals.len() / 2);
                self.consider(proposals);
                self.consider(second_half);
            }
        }
    }

    pub fn insist(&mut self, proposals: Vec<Proposal>) -> Result<()> {
        self.consider(proposals);
        let Some(LeftAlone { file, reason }) = self.refused.pop() else { return Ok(()) };
        Err(Error::input(format!("cannot take over {file}: {reason}"))
            .hint("choose another root with --root, or describe this one with --set layout.root=…"))
    }

    /// A setting may supply what an inference lacks, or be about a key that is yet to be inferred.
    fn try_out(&self, data: &Value) -> Result<Spec> {
        let attempt = |settings| {
            let spec = file_of(data, settings)?.parse()?;
            self.render(&spec).map(|_| spec)
        };
        attempt(&[]).or_else(|error| {
            if self.settings.is_empty() { Err(error) } else { attempt(self.settings) }
        })
    }

    fn render(&self, spec: &Spec) -> Result<Tree> {
        let catalog = Catalog::with(&spec.catalogs, self.user_files)?;
        let platform = Platform::new(spec, &catalog)?;
        if let Some(unknown) = platform.unknown_parts().pop() {
            return Err(unknown.error);
        }
        let pins = pins::resolve(&platform, &self.manifests, &pins::Request::default())?;
        Ok(render::render(&platform, &pins, &[], self.user_files)?.files)
    }

    pub fn finish(&self) -> Result<(SpecFile, Tree)> {
        let file = file_of(&self.data, self.settings)?.into_first()?;
        let render = self.render(&file.parse()?).map_err(|error| file.locate(error))?;
        Ok((file, render))
    }
}

fn with(data: &Value, proposals: &[Proposal]) -> Value {
    let mut data = data.clone();
    for inference in proposals.iter().flat_map(|proposal| &proposal.0) {
        // Only a map can be indexed, and a proposal may run through what another has set.
        let target = inference.key.split('.').fold(&mut data, |node, key| {
            if !node.is_object() {
                *node = json!({});
            }
            &mut node[key]
        });
        match (target, &inference.value) {
            (Value::Array(items), Value::Array(more)) => items.extend(more.iter().cloned()),
            (target, value) => *target = value.clone(),
        }
    }
    data
}

fn file_of(data: &Value, settings: &[Setting]) -> Result<SpecFile> {
    let mut file = SpecFile::unnamed(format!("{}\n", yaml::block(data)));
    settings.iter().try_for_each(|setting| file.set(setting))?;
    Ok(file)
}
