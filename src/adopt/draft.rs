//! The spec as it grows, one proposal at a time, and valid after each.

use serde::Serialize;
use serde_json::{Value, json};

use super::proposal::{Inference, Proposal};
use super::survey::Survey;
use crate::catalog::Catalog;
use crate::error::{Error, Result};
use crate::pins::{self, Manifests};
use crate::platform::Platform;
use crate::spec::{self, Setting, Spec, SpecFile};
use crate::tree::Tree;
use crate::{render, yaml};

#[derive(Serialize)]
pub struct LeftAlone {
    pub file: String,
    pub reason: String,
}

pub struct Draft<'a> {
    user_files: &'a Tree,
    /// The pins in the platform's files, and not in those of another root.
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
            inferences: essentials.inferences,
            refused: Vec::new(),
        })
    }

    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// Keeps as many of the proposals as fit. Halving finds the odd one among thousands quickly.
    pub fn consider(&mut self, mut proposals: Vec<Proposal>) {
        proposals.retain(|proposal| !proposal.inferences.is_empty());
        if proposals.is_empty() {
            return;
        }
        let data = with(&self.data, &proposals);
        match self.try_out(&data) {
            Ok(spec) => {
                (self.data, self.spec) = (data, spec);
                self.inferences
                    .extend(proposals.into_iter().flat_map(|proposal| proposal.inferences));
            }
            Err(error) if proposals.len() == 1 => {
                let first = &proposals[0].inferences[0];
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

    /// Like [`Draft::consider`], but a refusal is an error.
    pub fn require(&mut self, proposals: Vec<Proposal>) -> Result<()> {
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
    for inference in proposals.iter().flat_map(|proposal| &proposal.inferences) {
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
