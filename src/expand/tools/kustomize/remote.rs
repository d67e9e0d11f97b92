//! What a kustomization's remote entry names.

#[derive(Debug, PartialEq, Eq)]
pub enum RemoteEntry<'e> {
    /// Manifests to download.
    File,
    Base {
        url: String,
        revision: &'e str,
        folder: &'e str,
    },
}

impl<'e> RemoteEntry<'e> {
    pub fn of(entry: &'e str) -> Self {
        let (address, query) = entry.split_once('?').unwrap_or((entry, ""));
        let address = address.strip_prefix("git::").unwrap_or(address);
        let is_manifest = [".yaml", ".yml", ".json"].iter().any(|it| address.ends_with(it));
        if is_manifest && address.starts_with("http") {
            return Self::File;
        }
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        let revision = pairs.rev().find(|(name, _)| matches!(*name, "ref" | "version"));
        let (repository, folder) = address.split_at(end_of_repository(address));
        let has_scheme = repository.contains("://") || repository.contains('@');
        Self::Base {
            url: match has_scheme {
                true => repository.to_owned(),
                false => format!("https://{}", repository.replacen(':', "/", 1)),
            },
            revision: revision.map_or("", |(_, revision)| revision),
            folder: folder.trim_matches('/'),
        }
    }
}

/// Without a mark of where it ends, a repository's path has an owner and a name.
fn end_of_repository(address: &str) -> usize {
    let path = match address.find("://") {
        Some(scheme) => address[scheme + 3..].find('/').map(|host| scheme + 3 + host),
        None => address.find([':', '/']),
    };
    let Some(start) = path.map(|separator| separator + 1) else { return address.len() };
    let path = &address[start..];
    let segments_from = |from: usize, count: usize| {
        path[from..].match_indices('/').nth(count - 1).map_or(path.len(), |(end, _)| from + end)
    };
    let marked = (path.find("_git/").map(|mark| segments_from(mark, 2)))
        .or(path.find("//"))
        .or(path.find(".git/").map(|mark| mark + ".git".len()))
        .or(path.ends_with(".git").then_some(path.len()));
    start + marked.unwrap_or_else(|| segments_from(0, 2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_is_split_as_kustomize_splits_it() {
        for (entry, url, revision, folder) in [
            ("github.com/a/b/c/d?ref=v1", "https://github.com/a/b", "v1", "c/d"),
            (
                "https://git.example/a/b/c//d?timeout=9&ref=x/y",
                "https://git.example/a/b/c",
                "x/y",
                "d",
            ),
            ("git::https://git.example/a/b/c.git/d", "https://git.example/a/b/c.git", "", "d"),
            ("git@git.example:a/b/c?version=2", "git@git.example:a/b", "2", "c"),
            ("ssh://git@git.example:22/a/b", "ssh://git@git.example:22/a/b", "", ""),
            ("https://git.example/a/b/_git/c/d", "https://git.example/a/b/_git/c", "", "d"),
        ] {
            let url = url.to_owned();
            assert_eq!(RemoteEntry::of(entry), RemoteEntry::Base { url, revision, folder });
        }
        assert_eq!(RemoteEntry::of("https://git.example/a/b/install.yaml"), RemoteEntry::File);
    }
}
