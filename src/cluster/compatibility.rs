//! Which Kubernetes suits which Argo CD.

use crate::catalog::argocd::TESTED_KUBERNETES;
use crate::catalog::{Series, Version};
use crate::error::{Error, Result};

/// A Kubernetes that is too old is an error. One that is too new mostly works, and gets a warning.
pub fn check(argocd: Series, kubernetes: &Version) -> Result<Option<String>> {
    // A series that is not listed needs at least what the one before it did.
    let Some((listed, tested)) = TESTED_KUBERNETES.iter().rfind(|(series, _)| *series <= argocd)
    else {
        return Ok(None);
    };
    let (1, minor) = kubernetes.series() else { return Ok(None) };
    let (oldest, newest) = (tested.start(), tested.end());
    let name = format!("Argo CD {}.{}", listed.0, listed.1);
    if minor < *oldest {
        return Err(Error::environment(format!(
            "Kubernetes 1.{minor} is too old: since {name}, the oldest tested is 1.{oldest}"
        ))
        .hint("upgrade the cluster, or pin an older Argo CD with `regenerate --pin`"));
    }
    Ok((*listed == argocd && minor > *newest).then(|| {
        format!("{name} is tested with Kubernetes 1.{oldest} to 1.{newest}, and this is 1.{minor}")
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unlisted_series_has_a_floor_and_no_ceiling() {
        assert!(check((3, 9), &Version::new("v1.32.4-eks-4096722")).is_err());
        assert_eq!(check((3, 9), &Version::new("v1.40.0+k3s1")).unwrap(), None);
        assert_eq!(check((2, 8), &Version::new("v1.24.0")).unwrap(), None);
    }
}
