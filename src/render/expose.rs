//! How Argo CD is reached.

use serde_json::json;

use super::Pinned;
use super::application::Application;
use super::output::Output;
use crate::catalog::kinds::TRAEFIK;
use crate::error::Result;
use crate::platform::{Part, ProjectId};
use crate::spec::{ExposeKind, spelling};

pub fn render(platform: &Pinned, part: &Part, out: &mut Output) -> Result<()> {
    let (spec, place) = (platform.spec, &part.place);
    let Some(expose) = &spec.argocd.expose else { return Ok(()) };
    Application::new(platform, part, ProjectId::ArgoCd, spec.argocd.namespace()).write(out)?;
    let is_own_traefik = expose.kind == ExposeKind::Ingress && spec.addons.contains(TRAEFIK);
    let context = json!({
        "host": expose.host,
        "class": expose.ingress_class.as_deref().or(is_own_traefik.then_some("traefik")),
        "middlewares": expose.middlewares,
        "gateway": expose.gateway,
        "tls_secret": expose.tls_secret(),
        "issuer": expose.issuer(),
        "email": expose.tls.as_ref().and_then(|tls| tls.email.as_ref()),
    });
    let route = format!("{}.yaml", spelling(&expose.kind));
    for file in [&*route].into_iter().chain(expose.issuer().map(|_| "certificate.yaml")) {
        out.file(&place.inside(file), &format!("argocd/expose/{file}"), &context)?;
    }
    Ok(())
}
