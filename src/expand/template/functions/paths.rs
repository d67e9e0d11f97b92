//! Go's `path` and `net/url`.

use crate::expand::template::{Call, Dict, Result, Value};

pub fn apply(name: &str, call: &Call) -> Result<Value> {
    let path = call.text(0)?;
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    Ok(match name {
        "base" | "osBase" => match path.rsplit('/').find(|name| !name.is_empty()) {
            Some(name) => name.into(),
            None => clean(path).into(),
        },
        "dir" | "osDir" => clean(folder).into(),
        "clean" | "osClean" => clean(path).into(),
        "ext" | "osExt" => file.rfind('.').map_or("", |dot| &file[dot..]).into(),
        "isAbs" | "osIsAbs" => path.starts_with('/').into(),
        "urlParse" => url_parts(path).ok_or_else(|| call.lacking())?.into(),
        _ => return Err(call.lacking()),
    })
}

fn clean(path: &str) -> String {
    let (is_absolute, mut names) = (path.starts_with('/'), Vec::new());
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            ".." if is_absolute => {}
            name => names.push(name),
        }
    }
    match names.join("/") {
        joined if is_absolute => format!("/{joined}"),
        joined if joined.is_empty() => ".".into(),
        joined => joined,
    }
}

/// For a URL with a host, and without escapes.
fn url_parts(url: &str) -> Option<Dict> {
    let (rest, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (scheme, rest) = rest.split_once("://").filter(|_| !rest.contains(['%', '[', ' ']))?;
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let parts = [
        ("scheme", scheme),
        ("userinfo", userinfo),
        ("host", host),
        ("hostname", host.split(':').next()?),
        ("path", path),
        ("query", query),
        ("fragment", fragment),
        ("opaque", ""),
    ];
    Some(parts.into_iter().map(|(name, part)| (name, part.into())).collect())
}
