//! How Argo CD is reached, and the add-ons for it.
//!
//! They have their own parent in the root's last wave, since an address or a certificate that never
//! comes must hold back nothing else.

use serde_json::json;

use super::application::Application;
use super::output::Output;
use super::{Platform, apps, project};
use crate::error::Result;
use crate::spec::{AddonName, ExposeKind, spelling};

pub fn render(platform: &Platform, out: &mut Output) -> Result<()> {
    let spec = platform.spec;
    if spec.argocd.expose.is_none() && spec.addons.is_empty() {
        return Ok(());
    }
    let (parent, namespace) = (platform.layout.expose_bootstrap(), spec.argocd.namespace());
    Application::new(platform, &parent, project::ROOT, namespace).write(out)?;
    for name in &spec.addons {
        apps::addon(platform, name.addon(), &parent, out)?;
    }

    let Some(expose) = &spec.argocd.expose else { return Ok(()) };
    let place = platform.layout.expose();
    Application::new(platform, &place, project::ARGOCD, namespace).in_wave(1).write(out)?;
    let is_own_traefik =
        expose.kind == ExposeKind::Ingress && spec.addons.contains(&AddonName::Traefik);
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
