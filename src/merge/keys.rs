//! The merge by key: the edits that bring the render's changes into the user's document.

use super::align::{Row, align, interleave, reorder, whose_order};
use super::conflict::{Decision, Reason};
use super::facts::FACTS;
use super::identity::{Collection, Item, is_edited_item};
use super::lines;
use super::raw::{Ask, MergedText, RawConflict, summary};
use super::three::{Mode, Three, Verdict};
use crate::yaml::edit::{Action, Comments, Edit, Fragment, Member, Piece, Source};
use crate::yaml::{Node, Route, Step, Style, Value};

/// One value in each version that has it.
type Nodes<'n> = Three<Option<&'n Node>>;

/// An edit, and what to ask before making it, or if it turns out not to be possible.
pub struct ProposedEdit {
    pub edit: Edit,
    pub conflict: RawConflict,
    pub is_conflict: bool,
}

#[derive(Clone, Copy)]
pub struct Rules {
    pub mode: Mode,
    /// Merges the text of a block scalar, given its key. That text may be YAML in its turn.
    pub merge_embedded: fn(&str, Three<&str>, &mut Ask) -> MergedText,
}

/// The edits in the order to make them in. Any may be left out without misplacing the others.
pub fn plan(sources: Three<&Source>, roots: Nodes, rules: Rules) -> Vec<ProposedEdit> {
    let mut planner = Planner { sources, rules, proposals: Vec::new() };
    planner.value(&Position::default(), roots);
    planner.proposals
}

/// A place in the user's document, for the editor and for people.
#[derive(Clone, Default)]
struct Position {
    route: Route,
    label: String,
}

impl Position {
    fn edit(&self, action: Action) -> Edit {
        Edit::new(self.route.clone(), action)
    }

    fn child(&self, is_map: bool, index: usize, item: &Item) -> Self {
        let (label, name) = (&self.label, item.identity.as_deref());
        if is_map {
            let (key, dot) = (name.unwrap_or_default(), if label.is_empty() { "" } else { "." });
            return Self { route: self.route.key(key), label: format!("{label}{dot}{key}") };
        }
        let name = name.map_or_else(|| index.to_string(), str::to_owned);
        Self { route: self.route.index(index), label: format!("{label}[{name}]") }
    }
}

fn is_same_shape(a: &Node, b: &Node) -> bool {
    std::mem::discriminant(&a.value) == std::mem::discriminant(&b.value)
}

struct Planner<'s> {
    sources: Three<&'s Source>,
    rules: Rules,
    proposals: Vec<ProposedEdit>,
}

impl Planner<'_> {
    fn verdict(&self, nodes: Nodes) -> Verdict {
        let meanings = self.sources.zip(nodes).map(|(source, node)| Some(source.meaning(node?)));
        meanings.verdict(self.rules.mode)
    }

    fn propose(&mut self, at: &Position, nodes: Nodes, verdict: Verdict, edit: Edit) {
        let reason = match verdict {
            Verdict::KeepUser => return,
            Verdict::TakeRendered => Reason::NeedsRewrite,
            Verdict::Conflict(reason) => reason,
        };
        let values = self.sources.zip(nodes).map(|(source, node)| Some(shown(source, node?)));
        let key = Some(at.label.clone()).filter(|label| !label.is_empty());
        let conflict = RawConflict { key, reason, values };
        let is_conflict = verdict != Verdict::TakeRendered;
        self.proposals.push(ProposedEdit { edit, conflict, is_conflict });
    }

    /// Merges a value that both the user and the new render have.
    fn value(&mut self, at: &Position, nodes: Nodes) {
        let (Some(user), Some(rendered)) = (nodes.user, nodes.rendered) else { return };
        let has_members = !user.entries().is_empty() || !user.items().is_empty();
        let are_collections = user.scalar_type().is_none() && is_same_shape(user, rendered);
        if are_collections && has_members {
            return self.collection(at, user, nodes);
        }
        match self.verdict(nodes) {
            Verdict::KeepUser => {}
            Verdict::Conflict(_) if are_collections => self.collection(at, user, nodes),
            Verdict::Conflict(Reason::BothChanged) if self.block_scalar(at, nodes).is_some() => {}
            verdict => self.replace(at, nodes, verdict),
        }
    }

    fn replace(&mut self, at: &Position, nodes: Nodes, verdict: Verdict) {
        let Some(rendered) = nodes.rendered else { return };
        let action = Action::Replace(Fragment::of(self.sources.rendered, rendered));
        self.propose(at, nodes, verdict, at.edit(action));
    }

    /// Merges text of several lines as if it were a file. `None` if the values are anything else.
    fn block_scalar(&mut self, at: &Position, nodes: Nodes) -> Option<()> {
        let all = nodes.all()?;
        // Folding joins lines, so what was typed is the better thing to compare.
        let folded = self.sources.zip(all).map(|(source, node)| {
            let typed = Fragment::of(source, node).spelling()?.to_owned();
            (node.style == Style::Folded && typed.starts_with('>')).then_some(typed)
        });
        let folded = folded.all();
        let is_folded = folded.is_some();
        let texts = folded.or_else(|| all.map(|node| node.text().map(str::to_owned)).all())?;
        // In a value, unlike a file, a CR is content, which the merge would drop.
        let is_mergeable = |text: &str| text.contains('\n') && !text.contains('\r');
        if !is_mergeable(&texts.user) || !is_mergeable(&texts.rendered) {
            return None;
        }
        let mut conflicts = Vec::new();
        let MergedText { mine, new } =
            (self.rules.merge_embedded)(&at.label, texts.as_str(), &mut |it| {
                conflicts.push(it);
                Decision::Markers
            });
        let fragment = |text: String| match is_folded {
            true => Fragment::block_scalar(&text),
            false => Some(Fragment::of_data(&text.into())),
        };
        let edit = |text| Some(at.edit(Action::Replace(fragment(text)?)));
        let clean = if mine == texts.user { Verdict::KeepUser } else { Verdict::TakeRendered };
        let (mine, new) = (edit(mine)?, edit(new)?);
        self.propose(at, nodes, clean, mine);
        if let Some(conflict) = summary(&at.label, conflicts) {
            self.proposals.push(ProposedEdit { edit: new, conflict, is_conflict: true });
        }
        Some(())
    }

    fn collection(&mut self, at: &Position, user: &Node, nodes: Nodes) {
        let is_map = matches!(user.value, Value::Map(_));
        let alike = nodes.map(|node| node.filter(|node| is_same_shape(node, user)));
        let sides = self.sources.zip(alike).map(|(source, node)| Collection::of(source, node));
        let mut items = sides.each_ref().map(|side| side.items.as_slice());
        if self.rules.mode == Mode::UnknownBase {
            items.base = items.rendered;
        }
        let mut rows = align(items, if is_map { |_, _| false } else { is_edited_item });
        let order = if is_map { Verdict::KeepUser } else { whose_order(&rows, self.rules.mode) };
        if let Verdict::Conflict(_) = order {
            return self.replace(at, nodes, order);
        }
        for row in &rows {
            let (Some(index), Some(_)) = (row.user, row.rendered) else { continue };
            let members = sides.each_ref().zip(*row).map(|(side, at)| side.members.get(at?));
            if !self.is_as_before(members) {
                let child = at.child(is_map, index, &items.user[index]);
                self.comments(&child, members);
                self.value(&child, values(&sides, row));
            }
        }
        if order == Verdict::TakeRendered {
            self.propose(at, nodes, order, at.edit(Action::Reorder(reorder(&mut rows))));
        }
        self.add_and_remove(at, is_map, &sides, &rows);
    }

    /// Whether the render leaves a member unchanged. That is so for most, and quick to see.
    fn is_as_before(&self, members: Three<Option<&Member>>) -> bool {
        let Some((base, rendered)) = members.base.zip(members.rendered) else { return false };
        let typed = self.sources.base.typed(base);
        // An alias, or a block scalar that keeps blank lines, depends on text outside it.
        typed == self.sources.rendered.typed(rendered)
            && (!typed.contains(['*', '+']) || base.value.to_json() == rendered.value.to_json())
    }

    /// Works from the last member to the first, so that no edit moves the place of a later one.
    fn add_and_remove(
        &mut self,
        at: &Position,
        is_map: bool,
        sides: &Three<Collection>,
        rows: &[Row],
    ) {
        let mut position = sides.user.items.len();
        for row in interleave(rows).iter().rev() {
            position -= usize::from(row.user.is_some());
            let (edit, child) = match (row.user, row.rendered) {
                (Some(index), None) => {
                    let child = at.child(is_map, position, &sides.user.items[index]);
                    (child.edit(Action::Remove), child)
                }
                (None, Some(index)) => {
                    let item = &sides.rendered.items[index];
                    let inherited = || Fragment::of_node(sides.rendered.values[index]);
                    let piece = match sides.rendered.members.get(index) {
                        Some(member) => Piece::of(self.sources.rendered, member),
                        None => Piece::new(item.identity.as_deref(), inherited()),
                    };
                    (at.edit(Action::Insert(position, piece)), at.child(is_map, index, item))
                }
                _ => continue,
            };
            // What `<<` brings is compared key by key.
            if child.route.0.last() == Some(&Step::Key("<<".to_owned())) {
                continue;
            }
            let (nodes, is_undo) = (values(sides, row), self.rules.mode == Mode::Undo);
            match (self.verdict(nodes), nodes.user) {
                (Verdict::Conflict(_), Some(user)) if is_undo => {
                    if is_map && user.scalar_type().is_none() {
                        self.collection(&child, user, nodes);
                    } else {
                        self.propose(&child, nodes, Verdict::TakeRendered, edit);
                    }
                }
                (Verdict::Conflict(Reason::EditedButDropped), Some(user))
                    if can_stay_without_render(&child.route, nodes) =>
                {
                    self.collection(&child, user, nodes);
                }
                (verdict, _) => self.propose(&child, nodes, verdict, edit),
            }
        }
    }

    /// Takes the render's changes to a member's comments, unless the user changed the same lines.
    fn comments(&mut self, at: &Position, members: Three<Option<&Member>>) {
        let Some(members) = members.all().filter(|_| !self.sources.user.is_json) else { return };
        let now = self.sources.zip(members).map(|(source, member)| source.comments(member));
        if now.base == now.rendered {
            return;
        }
        let above = now
            .each_ref()
            .map(|it| it.above.iter().flat_map(|line| [line, "\n"]).collect::<String>());
        let above = lines::merge_cleanly(above.as_str()).unwrap_or(above.user);
        let beside = if now.user.beside == now.base.beside { &now.rendered } else { &now.user };
        let above = above.lines().map(str::to_owned).collect();
        let merged = Comments { above, beside: beside.beside.clone() };
        if merged != now.user {
            let edit = at.edit(Action::Comment(merged));
            self.propose(at, members.map(|_| None), Verdict::TakeRendered, edit);
        }
    }
}

/// Whether a map or a list that the render drops can stay, with only what the user has added to it.
fn can_stay_without_render(route: &Route, nodes: Nodes) -> bool {
    let (Some(Step::Key(key)), Some(base), Some(user)) = (route.0.last(), nodes.base, nodes.user)
    else {
        return false;
    };
    let is_new_item = |item: &Node| base.items().iter().all(|it| it.to_json() != item.to_json());
    let has_additions = user.entries().iter().any(|entry| base.get(entry.name()).is_none())
        || user.items().iter().any(is_new_item);
    FACTS.independent_members.has(key) && is_same_shape(base, user) && has_additions
}

fn values<'s>(sides: &Three<Collection<'s>>, row: &Row) -> Nodes<'s> {
    sides.each_ref().zip(*row).map(|(side, index)| side.values.get(index?).copied())
}

fn shown(source: &Source, node: &Node) -> String {
    let typed = source.slice(node.span.clone());
    let is_simple = node.scalar_type().is_some() && !node.is_alias && !typed.contains('\n');
    let is_as_typed = is_simple && !typed.is_empty();
    let value = if is_as_typed { typed.to_owned() } else { Fragment::of_node(node).to_yaml() };
    let gap = if is_simple { ' ' } else { '\n' };
    source.tag(node).map(|tag| format!("{tag}{gap}{value}")).unwrap_or(value)
}
