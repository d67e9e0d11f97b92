//! One value, and its way into a manifest's text.

use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::yaml::edit::{self, Action, END, Edit, Fragment, Piece};
use crate::yaml::{self, Node, Route, Step};

#[derive(Clone, Debug)]
pub struct Field {
    pub route: Route,
    /// `None` takes the field out.
    pub value: Option<Value>,
}

impl Field {
    pub fn new(route: Route, value: impl Into<Value>) -> Self {
        Self { route, value: Some(value.into()) }
    }

    /// The text with this field set in its first document, and the maps and lists on the way created.
    pub fn apply(&self, text: &str) -> Result<String> {
        let documents = yaml::parse(text).unwrap_or_default();
        let Some(root) = documents.first() else { return Err(self.misfit("it is no YAML")) };
        let edit = match &self.value {
            Some(value) => self.setting(root, value.clone())?,
            None if root.follow(&self.route.0).is_none() => return Ok(text.to_owned()),
            None => Edit::new(self.route.clone(), Action::Remove),
        };
        edit::apply_all(text, 0, &[edit]).map_err(|cause| self.misfit(cause))
    }

    fn setting(&self, root: &Node, mut value: Value) -> Result<Edit> {
        let mut route = self.route.clone();
        while root.follow(&route.0).is_none() {
            let Some(step) = route.0.pop() else { break };
            // An empty one is written anew, so that `{}` does not make all that follows one line.
            let parent = root.follow(&route.0).filter(|it| it.children().next().is_some());
            let length = parent.map_or(0, |list| list.items().len());
            let key = match &step {
                Step::Key(key) => Some(key.as_str()),
                Step::Index(index) if *index == length => None,
                Step::Index(_) => {
                    return Err(Error::input(format!("`{route}` would have a gap"))
                        .hint(format!("give its items in order: the next is [{length}]")));
                }
            };
            if parent.is_some() {
                return Ok(Edit::new(
                    route,
                    Action::Insert(END, Piece::new(key, fragment(&value))),
                ));
            }
            value = match key {
                Some(key) => json!({key: value}),
                None => json!([value]),
            };
        }
        Ok(Edit::new(route, Action::Replace(fragment(&value))))
    }

    fn misfit(&self, cause: impl std::fmt::Display) -> Error {
        Error::input(format!("`{}` cannot be set in this manifest: {cause}", self.route))
            .hint("pass --no-commit without this field, and write it into the file")
    }
}

fn fragment(value: &Value) -> Fragment {
    Fragment::of_data_with(value, yaml::is_plain_text)
}
