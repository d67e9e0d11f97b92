//! Every part's name and paths: the usual ones, unless the spec's `layout` says otherwise.
//!
//! None depends on another app, environment, cloud or service: under pruning, a rename is a deletion.

use super::id::{PartId, ProjectId};
use crate::spec::{AppKind, Placement, Spec, WILDCARD, spelling};
use crate::tree;

/// The keys of `layout` that place a folder or a file within a part.
pub(super) const APPS_FOLDER: &str = "apps";
pub(super) const ARGOCD_CM: &str = "argocd-cm";

#[derive(Clone, Debug)]
pub struct Place {
    /// What the spec's `layout` calls it.
    pub key: String,
    /// The object's name.
    pub name: String,
    /// The file that the object is in.
    pub file: String,
    /// For an Application, the folder that it syncs.
    pub path: String,
    /// For an Application, the one that syncs it.
    pub parent: Option<String>,
    /// Whether the spec gives its name, which other parts may then have too.
    pub is_named: bool,
}

impl Place {
    fn or_named(self, usual: String) -> Self {
        if self.is_named { self } else { Self { name: usual, ..self } }
    }

    /// A file in the folder that this Application syncs.
    pub fn inside(&self, file: &str) -> String {
        tree::join(&self.path, file)
    }
}

#[derive(Clone, Copy)]
pub struct Layout<'s> {
    spec: &'s Spec,
}

impl<'s> Layout<'s> {
    pub fn of(spec: &'s Spec) -> Self {
        Self { spec }
    }

    pub fn place(self, id: PartId) -> Place {
        let parent = || self.place(id.parent().unwrap_or(PartId::Root));
        let child = |key: &str, folder: &str| self.child(&parent(), key, folder);
        // A part that the first release lacked, so that an app may have its name already.
        let newer = |name: &str| match self.spec.has_app_named(name) {
            true => child(&format!("platform-{name}"), name),
            false => child(name, name),
        };
        match id {
            PartId::Root => self.placed("root", "argocd/root.yaml", "argocd/applications"),
            PartId::Project(project) => {
                let name = project.usual_name();
                let place = child(&format!("project-{name}"), "").or_named(name);
                // The root's own shares its file, so that the two are applied together.
                if project == ProjectId::Root {
                    Place { file: parent().file, ..place }
                } else {
                    place
                }
            }
            PartId::ArgoCd => child("argocd", "argocd/install"),
            PartId::CrossplaneBootstrap => {
                child("crossplane-bootstrap", "argocd/crossplane-bootstrap")
            }
            PartId::CrossplaneCharts => child("crossplane-helm-secret", ""),
            PartId::Crossplane => child("crossplane", "crossplane"),
            PartId::Functions => child("functions", "functions"),
            PartId::Providers(provider) => {
                let name = provider.name();
                child(&format!("providers-{name}"), &format!("providers/{name}/provider"))
            }
            PartId::Package(package) => {
                self.package(&parent(), package.naming_registry(), &package.name())
            }
            PartId::ProviderConfigs(provider) => {
                let name = provider.name();
                child(&format!("provider-configs-{name}"), &format!("providers/{name}/config"))
            }
            PartId::ProviderConfig(cloud, name) => {
                let file = parent().inside(&format!("{name}.yaml"));
                self.placed(&format!("provider-config-{cloud}-{name}"), &file, "")
                    .or_named(name.to_owned())
            }
            PartId::AdmissionPolicies => newer("admission-policies"),
            PartId::SecretStore => child("secret-store", "secrets"),
            PartId::EnvironmentConfigs => newer("environment-configs"),
            PartId::Api(name) => child(&format!("api-{name}"), &format!("apis/{name}")),
            PartId::AddonsParent => {
                let name = spelling(&self.spec.addons_parent.unwrap_or_default());
                child(&name, &format!("argocd/{name}"))
            }
            PartId::Expose => child("argocd-expose", "argocd/expose"),
            PartId::Infrastructure(name) => {
                child(&format!("infrastructure-{name}"), &format!("infrastructure/{name}"))
            }
            PartId::Developers(name) => {
                child(&format!("developers-{name}"), &format!("environments/{name}"))
            }
            PartId::Addon(name) | PartId::App(name) => {
                child(name, &self.placed(APPS_FOLDER, "", "apps").inside(name))
            }
            PartId::AppIn { app, environment } => {
                let has_own_folder = self.spec.apps.get(app).is_some_and(|app| {
                    app.versions.contains_key(environment) || app.kind == Some(AppKind::Kustomize)
                });
                self.app_in(app, environment, if has_own_folder { environment } else { "" })
            }
            PartId::Renovate => self.placed("renovate", "renovate.json", ""),
        }
    }

    /// The usual file and folder for `key`, with whatever the spec's `layout` has in their place.
    fn placed(self, key: &str, file: &str, path: &str) -> Place {
        let (given, service) = self.placement(key).unzip();
        let filled = |text: &String| text.replace(WILDCARD, service.unwrap_or_default());
        let name = given.and_then(|given| given.name.as_ref()).map(filled);
        Place {
            key: key.to_owned(),
            is_named: name.is_some(),
            name: name.unwrap_or_else(|| key.to_owned()),
            file: given
                .and_then(|given| given.file.as_ref())
                .map_or_else(|| file.to_owned(), filled),
            path: given.and_then(|given| given.path.as_deref()).unwrap_or(path).to_owned(),
            parent: None,
        }
    }

    /// The spec's entry for a key, and the service that its wildcard stands for.
    fn placement<'k>(self, key: &'k str) -> Option<(&'s Placement, &'k str)> {
        let for_family = || {
            let (family, service) =
                key.rsplit_once('-').filter(|_| !self.spec.layout.is_empty())?;
            Some((self.spec.layout.get(&*format!("{family}-{WILDCARD}"))?, service))
        };
        self.spec.layout.get(key).map(|placement| (placement, "")).or_else(for_family)
    }

    /// An object in a file of its own, in the folder of the Application that syncs it.
    fn child(self, parent: &Place, key: &str, path: &str) -> Place {
        let file = parent.inside(&format!("{key}.yaml"));
        Place { parent: Some(parent.name.clone()), ..self.placed(key, &file, path) }
    }

    /// A Provider or Function, by default under the name that Crossplane gives a dependency.
    pub fn package(self, application: &Place, registry: &str, package: &str) -> Place {
        let organisation = tree::file_name(registry).replace(['_', '.'], "-");
        self.child(application, package, "").or_named(format!("{organisation}-{package}"))
    }

    /// An app's Application in one environment, which usually syncs this folder within the app's.
    fn app_in(self, app: &str, environment: &str, subfolder: &str) -> Place {
        let folder = self.place(PartId::App(app)).inside(subfolder);
        self.child(&self.place(PartId::Root), &format!("{app}-{environment}"), &folder)
    }

    /// The Chart.yaml that pins an app's chart, or one environment's override of it.
    pub fn chart_file(self, app: &str, overridden_in: Option<&str>) -> String {
        let place = match overridden_in {
            Some(environment) => self.app_in(app, environment, environment),
            None => self.place(PartId::App(app)),
        };
        place.inside("Chart.yaml")
    }

    /// Whether the root syncs Crossplane's parts itself, as in most hand-written repositories.
    pub fn is_flat(self) -> bool {
        !self.spec.layout.is_empty()
            && self.place(PartId::CrossplaneBootstrap).name == self.place(PartId::Root).name
    }

    pub fn argocd_cm(self) -> String {
        self.placed(ARGOCD_CM, &self.place(PartId::ArgoCd).inside("argocd-cm-patch.yaml"), "").file
    }

    pub fn manual(self) -> &'static str {
        if self.spec.readme { "README.md" } else { "PLATFORM.md" }
    }

    /// A path as Argo CD needs it: from the top of the Git repository.
    pub fn in_repository(self, path: &str) -> String {
        tree::join(self.spec.repo.prefix(), path)
    }
}
