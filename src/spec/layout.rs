//! Every part's name and paths: the usual ones, unless the spec's `layout` says otherwise.
//!
//! None depends on another app, environment, cloud or service: under pruning, a rename is a deletion.

use super::Spec;
use super::placement::{Placement, WILDCARD};
use crate::catalog::Cloud;
use crate::tree;

#[derive(Clone, Debug)]
pub struct Place {
    /// The object's name.
    pub name: String,
    /// The file that holds it.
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

    /// The spec's entry for a part, and the service that its wildcard stands for.
    fn placement<'p>(self, part: &'p str) -> Option<(&'s Placement, &'p str)> {
        let for_family = || {
            let (family, service) = part.rsplit_once('-')?;
            Some((self.spec.layout.get(&*format!("{family}-{WILDCARD}"))?, service))
        };
        if self.spec.layout.is_empty() {
            None
        } else {
            self.spec.layout.get(part).map(|it| (it, "")).or_else(for_family)
        }
    }

    fn place(self, part: &str, file: String, path: String, parent: Option<&Place>) -> Place {
        let mut place = Place {
            name: part.to_owned(),
            file,
            path,
            parent: parent.map(|it| it.name.clone()),
            is_named: false,
        };
        if let Some((given, service)) = self.placement(part) {
            let filled =
                |text: &Option<String>| text.as_ref().map(|text| text.replace(WILDCARD, service));
            place.is_named = given.name.is_some();
            place.name = filled(&given.name).unwrap_or(place.name);
            place.file = filled(&given.file).unwrap_or(place.file);
            place.path = given.path.as_deref().map_or(place.path, str::to_owned);
        }
        place
    }

    fn child(self, parent: &Place, part: &str, path: impl Into<String>) -> Place {
        self.place(part, parent.inside(&format!("{part}.yaml")), path.into(), Some(parent))
    }

    /// A part that the first release lacked, so that an app may have its name already.
    fn later_part(self, parent: &Place, part: &str) -> Place {
        match self.spec.app_of_part(part) {
            Some(_) => self.child(parent, &format!("platform-{part}"), part),
            None => self.child(parent, part, part),
        }
    }

    /// An object in a file of its own, in the folder of the Application that syncs it.
    pub fn object(self, application: &Place, part: &str) -> Place {
        self.child(application, part, "")
    }

    /// The root. Its `path` is the folder of its children.
    pub fn root(self) -> Place {
        self.place("root", "argocd/root.yaml".into(), "argocd/applications".into(), None)
    }

    pub fn project(self, name: &str) -> Place {
        self.object(&self.root(), &format!("project-{name}")).or_named(name.to_owned())
    }

    /// Whether Crossplane's parts hang directly under the root, as in most hand-written repositories.
    pub fn is_flat(self) -> bool {
        !self.spec.layout.is_empty() && self.crossplane_bootstrap().name == self.root().name
    }

    pub fn argocd_cm(self) -> String {
        self.place("argocd-cm", self.argocd().inside("argocd-cm-patch.yaml"), String::new(), None)
            .file
    }

    pub fn argocd(self) -> Place {
        self.child(&self.root(), "argocd", "argocd/install")
    }

    pub fn crossplane_bootstrap(self) -> Place {
        self.child(&self.root(), "crossplane-bootstrap", "argocd/crossplane-bootstrap")
    }

    pub fn crossplane(self) -> Place {
        self.child(&self.crossplane_bootstrap(), "crossplane", "crossplane")
    }

    pub fn providers(self, cloud: Cloud) -> Place {
        self.child(
            &self.crossplane_bootstrap(),
            &format!("providers-{cloud}"),
            format!("providers/{cloud}/provider"),
        )
    }

    pub fn provider_configs(self, cloud: Cloud) -> Place {
        let name = format!("provider-configs-{cloud}");
        self.child(&self.crossplane_bootstrap(), &name, format!("providers/{cloud}/config"))
    }

    pub fn provider_config(self, cloud: Cloud, name: &str) -> Place {
        let file = self.provider_configs(cloud).inside(&format!("{name}.yaml"));
        self.place(&format!("provider-config-{cloud}-{name}"), file, String::new(), None)
            .or_named(name.to_owned())
    }

    /// A Provider or Function, by default under the name that Crossplane gives a dependency.
    pub fn package(self, application: &Place, registry: &str, package: &str) -> Place {
        let organisation = tree::file_name(registry).replace(['_', '.'], "-");
        self.object(application, package).or_named(format!("{organisation}-{package}"))
    }

    pub fn functions(self) -> Place {
        self.child(&self.crossplane_bootstrap(), "functions", "functions")
    }

    pub fn admission_policies(self) -> Place {
        self.later_part(&self.root(), "admission-policies")
    }

    pub fn environment_configs(self) -> Place {
        self.later_part(&self.crossplane_bootstrap(), "environment-configs")
    }

    pub fn secret_store(self) -> Place {
        self.child(&self.crossplane_bootstrap(), "secret-store", "secrets")
    }

    pub fn api(self, name: &str) -> Place {
        self.child(&self.crossplane_bootstrap(), &format!("api-{name}"), format!("apis/{name}"))
    }

    pub fn expose_bootstrap(self) -> Place {
        self.child(&self.root(), "expose-bootstrap", "argocd/expose-bootstrap")
    }

    pub fn expose(self) -> Place {
        self.child(&self.expose_bootstrap(), "argocd-expose", "argocd/expose")
    }

    pub fn infrastructure(self, environment: &str) -> Place {
        self.child(
            &self.root(),
            &format!("infrastructure-{environment}"),
            format!("infrastructure/{environment}"),
        )
    }

    pub fn developers(self, environment: &str) -> Place {
        self.child(
            &self.root(),
            &format!("developers-{environment}"),
            format!("environments/{environment}"),
        )
    }

    /// An app's folder, and its Application where it is installed once.
    pub fn app(self, parent: &Place, name: &str) -> Place {
        let apps = self.place("apps", String::new(), "apps".into(), None);
        self.child(parent, name, apps.inside(name))
    }

    pub fn app_folder(self, name: &str) -> String {
        self.app(&self.root(), name).path
    }

    /// An app's Application in one environment, which syncs `folder` unless told otherwise.
    pub fn app_in(self, name: &str, environment: &str, folder: String) -> Place {
        self.child(&self.root(), &format!("{name}-{environment}"), folder)
    }

    /// The Chart.yaml that pins an app's chart, or the version that one environment holds back.
    pub fn chart_file(self, app: &str, held_back_in: Option<&str>) -> String {
        let folder = self.app_folder(app);
        let folder = match held_back_in {
            Some(environment) => {
                self.app_in(app, environment, tree::join(&folder, environment)).path
            }
            None => folder,
        };
        tree::join(&folder, "Chart.yaml")
    }

    pub fn renovate(self) -> String {
        self.place("renovate", "renovate.json".into(), String::new(), None).file
    }

    pub fn manual(self) -> &'static str {
        if self.spec.readme { "README.md" } else { "PLATFORM.md" }
    }

    /// A path as Argo CD needs it: from the top of the Git repository.
    pub fn in_repository(self, path: &str) -> String {
        tree::join(self.spec.repo.prefix(), path)
    }
}
