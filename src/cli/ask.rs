//! Questions on a terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal};
use std::str::FromStr;
use std::sync::Once;

use clap::ValueEnum;
use dialoguer::console::Term;
use dialoguer::theme::{ColorfulTheme, SimpleTheme, Theme};
use dialoguer::{Confirm, FuzzySelect, Input, MultiSelect, Select};

use crate::error::{Error, Result};

/// A type of text that says what is wrong with a value, as those of `names.rs` do.
pub trait CheckedText: FromStr<Err = Error> {}

impl<T: FromStr<Err = Error>> CheckedText for T {}

/// Proof that there is someone to ask.
pub struct Asker {
    theme: Box<dyn Theme>,
}

impl Asker {
    /// `None` too if a question would not be seen, or could not be answered.
    pub fn new(never_ask: bool) -> Option<Self> {
        static HANDLER: Once = Once::new();
        if never_ask || !io::stdin().is_terminal() || !io::stderr().is_terminal() {
            return None;
        }
        HANDLER.call_once(|| {
            // Without the handler, Ctrl-C still ends the program, only with the cursor hidden.
            let _ = ctrlc::set_handler(|| {
                let _ = Term::stderr().show_cursor();
                std::process::exit(130);
            });
        });
        let has_colour =
            anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        let theme: Box<dyn Theme> =
            if has_colour { Box::new(ColorfulTheme::default()) } else { Box::new(SimpleTheme) };
        Some(Self { theme })
    }

    /// Asks until the answer is a `T`.
    pub fn text<T: CheckedText>(&self, question: &str, default: Option<&str>) -> Result<String> {
        self.checked(question, default, |answer| answer.parse::<T>().map(drop))
    }

    /// Asks until the answer has the type of a key of the spec.
    pub fn spec_value(&self, key: &str, question: &str, default: Option<&str>) -> Result<String> {
        self.checked(question, default, |answer| crate::spec::check_value(key, answer))
    }

    /// Like [`Asker::text`], for a list with commas of which each item passes `check`.
    pub fn list<T: CheckedText>(
        &self,
        question: &str,
        default: Option<&str>,
        check: impl Fn(T) -> Result<()>,
    ) -> Result<Vec<String>> {
        let items = |answer: &str| Vec::from_iter(answer.split(',').map(|it| it.trim().to_owned()));
        let check = |answer: &str| items(answer).iter().try_for_each(|item| check(item.parse()?));
        self.checked(question, default, check).map(|answer| items(&answer))
    }

    pub fn checked(
        &self,
        question: &str,
        default: Option<&str>,
        check: impl Fn(&str) -> Result<()>,
    ) -> Result<String> {
        let explain = |error: Error| {
            format!("{}\n  {}", error.masked(), error.hint.as_deref().unwrap_or_default())
        };
        let input = Input::with_theme(&*self.theme).with_prompt(question);
        let mut input =
            input.validate_with(|answer: &String| check(answer.trim()).map_err(explain));
        if let Some(default) = default {
            input = input.default(default.to_owned());
        }
        answered(input.interact_text()).map(|answer| answer.trim().to_owned())
    }

    pub fn confirm(&self, question: &str, default: bool) -> Result<bool> {
        let confirm = Confirm::with_theme(&*self.theme).with_prompt(question).default(default);
        answered(confirm.wait_for_newline(true).interact())
    }

    pub fn choose<'c, T: Display>(&self, question: &str, choices: &'c [T]) -> Result<&'c T> {
        self.select(question, choices).map(|index| &choices[index])
    }

    /// One of the values that a flag would take.
    pub fn choose_value<T: ValueEnum>(&self, question: &str) -> Result<T> {
        let labels = T::value_variants().iter().map(|value| {
            let value = value.to_possible_value().unwrap_or_default();
            let help = value.get_help().map(ToString::to_string).unwrap_or_default();
            format!("{:<22}{help}", value.get_name())
        });
        self.select(question, labels).map(|index| T::value_variants()[index].clone())
    }

    fn select(&self, question: &str, items: impl IntoIterator<Item: Display>) -> Result<usize> {
        let select = Select::with_theme(&*self.theme).with_prompt(question).items(items);
        answered(select.default(0).interact())
    }

    pub fn choose_several<T: Display + Clone>(
        &self,
        question: &str,
        choices: &[T],
        defaults: &[bool],
    ) -> Result<Vec<T>> {
        let select = MultiSelect::with_theme(&*self.theme).with_prompt(question).items(choices);
        let chosen = answered(select.defaults(defaults).interact())?;
        Ok(chosen.into_iter().map(|index| choices[index].clone()).collect())
    }

    /// A long list, narrowed by typing.
    pub fn search<'c, T: Display>(&self, question: &str, choices: &'c [T]) -> Result<&'c T> {
        let select = FuzzySelect::with_theme(&*self.theme).with_prompt(question).items(choices);
        answered(select.default(0).max_length(8).interact()).map(|index| &choices[index])
    }
}

pub fn answered<T>(answer: dialoguer::Result<T>) -> Result<T> {
    answer.map_err(|dialoguer::Error::IO(cause)| {
        let _ = Term::stderr().show_cursor();
        match cause.kind() {
            io::ErrorKind::Interrupted => Error::interrupted(),
            _ => Error::environment(format!("cannot ask on this terminal: {cause}"))
                .hint("answer with flags, and pass --yes"),
        }
    })
}

/// An argument's value: as given, or else as asked for.
pub fn given_or<T>(
    given: Option<T>,
    flag: &str,
    asker: Option<&Asker>,
    ask: impl FnOnce(&Asker) -> Result<T>,
) -> Result<T> {
    given.map_or_else(|| ask(asker.ok_or_else(|| missing(flag))?), Ok)
}

pub fn parse<T: CheckedText>(text: &str, flag: &str) -> Result<T> {
    text.parse().map_err(|error: Error| error.at_flag(flag))
}

pub fn missing(flag: &str) -> Error {
    Error::input(format!("{flag} is missing"))
        .hint(format!("pass {flag}, or run this on a terminal without --yes to be asked"))
}
