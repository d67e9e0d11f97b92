//! The environment variables from which each cloud's own tools take credentials.

use super::fields::variable;
use super::{aws, azure};
use crate::platform::credentials::Format;
use crate::text::join_and;

const GCP_FILE: &str = "GOOGLE_APPLICATION_CREDENTIALS";

pub enum Offer {
    Text(String),
    File(String),
}

/// What the environment has for a format, and the variable or variables that it is from.
pub fn offer(format: Format) -> Option<(String, Offer)> {
    match format {
        Format::AwsIni => {
            aws::KEYS.into_iter().find_map(variable)?;
            let names = aws::KEYS.into_iter().chain([aws::SESSION_TOKEN]);
            Some(("AWS_*".to_owned(), lines(names.map(str::to_owned))))
        }
        Format::AzureJson => {
            // The IDs alone are also set for other kinds of authentication.
            let has_secret = |prefix: &&str| variable(&format!("{prefix}_CLIENT_SECRET")).is_some();
            let prefix = azure::PREFIXES.into_iter().find(has_secret)?;
            let names = azure::FIELDS.iter().map(|field| format!("{prefix}_{}", field.variable));
            Some((format!("{prefix}_*"), lines(names)))
        }
        Format::GcpKey => Some((GCP_FILE.to_owned(), Offer::File(variable(GCP_FILE)?))),
        _ => None,
    }
}

fn lines(names: impl Iterator<Item = String>) -> Offer {
    Offer::Text(names.filter_map(|name| Some(format!("{name}={}\n", variable(&name)?))).collect())
}

/// The variables to set, for a hint.
pub fn usual(format: Format) -> Option<String> {
    match format {
        Format::AwsIni => Some(join_and(&aws::KEYS)),
        Format::AzureJson => {
            Some(join_and(&azure::FIELDS.map(|it| format!("AZURE_{}", it.variable))))
        }
        Format::GcpKey => Some(GCP_FILE.to_owned()),
        _ => None,
    }
}
