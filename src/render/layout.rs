//! Every part's name and paths: the usual ones, unless the spec's `layout` says otherwise.
//!
//! None depends on another app, environment, cloud or service: under pruning, a rename is a deletion.

use crate::catalog::Cloud;
use crate::spec::{Placement, Spec};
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
}

impl Place {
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

    fn placement(self, usual_name: &str) -> Option<&'s Placement> {
        self.spec.layout.get(usual_name)
    }

    fn place(self, usual_name: &str, file: String, path: String, parent: Option<&Place>) -> Place {
        let given = self.placement(usual_name);
        Place {
            name: given.and_then(|given| given.name.as_deref()).unwrap_or(usual_name).to_owned(),
            file: given.and_then(|given| given.file.as_deref()).map_or(file, str::to_owned),
            path: given.and_then(|given| given.path.as_deref()).map_or(path, str::to_owned),
            parent: parent.map(|parent| parent.name.clone()),
        }
    }

    fn child(self, parent: &Place, usual_name: &str, path: impl Into<String>) -> Place {
        self.place(
            usual_name,
            parent.inside(&format!("{usual_name}.yaml")),
            path.into(),
            Some(parent),
        )
    }

    /// An object in a file of its own, in the folder of the Application that syncs it.
    pub fn object(self, application: &Place, usual_name: &str) -> Place {
        self.child(application, usual_name, "")
    }

    /// The root. Its `path` is the folder of its children.
    pub fn root(self) -> Place {
        self.place("root", "argocd/root.yaml".into(), "argocd/applications".into(), None)
    }

    pub fn project(self, usual_name: &str) -> Place {
        let key = format!("project-{usual_name}");
        let place = self.object(&self.root(), &key);
        Place { name: if place.name == key { usual_name.to_owned() } else { place.name }, ..place }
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
        let key = format!("provider-config-{cloud}-{name}");
        let place = self.place(&key, file, String::new(), None);
        Place { name: if place.name == key { name.to_owned() } else { place.name }, ..place }
    }

    /// A Provider or Function, by default under the name that Crossplane gives a dependency.
    pub fn package(self, application: &Place, registry: &str, package: &str) -> Place {
        let place = self.object(application, package);
        let is_named = self.placement(package).is_some_and(|given| given.name.is_some());
        let organisation = tree::file_name(registry).replace(['_', '.'], "-");
        Place {
            name: if is_named { place.name } else { format!("{organisation}-{package}") },
            ..place
        }
    }

    pub fn functions(self) -> Place {
        self.child(&self.crossplane_bootstrap(), "functions", "functions")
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
        self.child(parent, name, format!("apps/{name}"))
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
