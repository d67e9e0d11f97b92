//! Which Kubernetes suits which Argo CD.

use crate::catalog::argocd::FACTS;
use crate::catalog::{Series, Version};
use crate::error::{Error, Result};
use crate::spec::{Restriction, Spec};

/// From this Kubernetes on, each Deployment's status has `terminatingReplicas`. Argo CD 2 compares
/// what it applies on the server by a compiled-in schema, which lacks that field.
const TOO_NEW_FOR_ARGOCD_2: Series = (1, 35);

/// A Kubernetes that is too old is an error. One that is too new gets a warning, unless it is known
/// not to work.
pub fn check(
    argocd: Series,
    applies_itself_server_side: bool,
    kubernetes: &Version,
) -> Result<Option<String>> {
    let (1, minor) = kubernetes.series() else { return Ok(None) };
    if argocd.0 < 3 && applies_itself_server_side && kubernetes.series() >= TOO_NEW_FOR_ARGOCD_2 {
        let name = format!("Argo CD {}.{}", argocd.0, argocd.1);
        let message =
            format!("Kubernetes 1.{minor} is too new: {name} could not sync its own install");
        let cause =
            "with ServerSideApply=true it fails on a Deployment's status.terminatingReplicas";
        return Err(Error::environment(message)
            .details([cause.to_owned()])
            .hint("raise Argo CD with `planewright upgrade --major`, or use an older cluster"));
    }
    // A series that is not listed needs at least what the one before it did.
    let tested = FACTS.series.iter().filter_map(|it| Some((it.series.series(), it.kubernetes?)));
    let latest = tested.rev().find(|(series, _)| *series <= argocd);
    let Some((listed, [oldest, newest])) = latest else { return Ok(None) };
    let name = format!("Argo CD {}.{}", listed.0, listed.1);
    if minor < oldest {
        return Err(Error::environment(format!(
            "Kubernetes 1.{minor} is too old: since {name}, the oldest tested is 1.{oldest}"
        ))
        .hint("upgrade the cluster, or pin an older Argo CD with `regenerate --pin`"));
    }
    Ok((listed == argocd && minor > newest).then(|| {
        format!("{name} is tested with Kubernetes 1.{oldest} to 1.{newest}, and this is 1.{minor}")
    }))
}

/// `leastPrivilege.accounts` is enforced by a ValidatingAdmissionPolicy.
pub fn check_admission_policies(spec: &Spec, kubernetes: &Version) -> Result<()> {
    const STABLE_SINCE: Series = (1, 30);
    let has_policies = spec.restricts(Restriction::Accounts) && spec.clouds.iter().next().is_some();
    let series @ (major, minor) = kubernetes.series();
    if has_policies && major == 1 && series < STABLE_SINCE {
        let switch_off =
            format!("planewright regenerate --set {}=false", Restriction::Accounts.key());
        let message = format!("Kubernetes 1.{minor} has no ValidatingAdmissionPolicy");
        let hint = format!("upgrade the cluster to 1.30, or run `{switch_off}`");
        return Err(Error::environment(message).hint(hint));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unlisted_series_has_a_floor_and_no_ceiling() {
        assert!(check((3, 9), true, &Version::new("v1.32.4-eks-4096722")).is_err());
        assert_eq!(check((3, 9), true, &Version::new("v1.40.0+k3s1")).unwrap(), None);
        assert_eq!(check((2, 8), true, &Version::new("v1.24.0")).unwrap(), None);
    }
}
