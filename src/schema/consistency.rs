//! The commonest of the API server's checks that concern several fields of Kubernetes' own kinds.

use super::kind::TypeName;
use super::problem::{Fault, Problem};
use crate::placeholder;
use crate::quantity::quantity;
use crate::yaml::{Node, Route};

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const HANDLERS: [&str; 4] = ["exec", "httpGet", "tcpSocket", "grpc"];

/// Of a manifest that its schema accepts.
pub fn problems<'n>(name: TypeName, manifest: &'n Node) -> Vec<Problem<'n>> {
    let mut found = Found(Vec::new());
    let root = Field { key: manifest.get("kind").unwrap_or(manifest), node: manifest };
    let Some(spec) = root.at("spec") else {
        if (name.group, name.kind) == ("rbac.authorization.k8s.io", "ClusterRoleBinding") {
            found.cluster_role_binding(root);
        }
        return found.0;
    };
    match (name.group, name.kind) {
        ("", "Pod") => found.pod(spec, &[]),
        ("", "Service") => found.service(spec),
        ("", "PersistentVolumeClaim") => found.volume_claim(spec),
        ("apps", _) => found.workload(spec),
        ("batch", _) => found.job(spec.at("jobTemplate.spec").unwrap_or(spec)),
        ("networking.k8s.io", "Ingress") => found.ingress(spec),
        ("policy", _) => found.exclusive(spec, ["minAvailable", "maxUnavailable"]),
        ("autoscaling", _) => found.ascending(spec.at("minReplicas"), spec.at("maxReplicas")),
        ("apiextensions.k8s.io", _)
        | ("apiextensions.crossplane.io", "CompositeResourceDefinition") => {
            found.definition(root);
        }
        _ => {}
    }
    found.0
}

/// A value that is not null, and what names it.
#[derive(Clone, Copy)]
struct Field<'n> {
    key: &'n Node,
    node: &'n Node,
}

impl<'n> Field<'n> {
    fn get(self, key: &str) -> Option<Self> {
        let entry = self.node.entry(key).filter(|entry| !entry.value.is_null())?;
        Some(Self { key: &entry.key, node: &entry.value })
    }

    fn at(self, path: &str) -> Option<Self> {
        path.split('.').try_fold(self, Self::get)
    }

    fn has(self, path: &str) -> bool {
        self.at(path).is_some_and(|field| field.node.text() != Some(""))
    }

    /// Text that is neither empty nor a placeholder.
    fn text(self) -> Option<&'n str> {
        self.node.text().filter(|text| !text.is_empty() && !placeholder::in_name(text))
    }

    fn items_at(self, path: &str) -> impl Iterator<Item = Self> + use<'n> {
        let first_key = |node: &'n Node| node.entries().first().map_or(node, |entry| &entry.key);
        let maps = self.node.items_at(path).iter().filter(|node| node.text().is_none());
        maps.map(move |node| Self { key: first_key(node), node })
    }
}

struct Found<'n>(Vec<Problem<'n>>);

impl<'n> Found<'n> {
    fn add(&mut self, node: &'n Node, what: impl Into<String>, advice: impl Into<String>) {
        let fault = Fault::Inconsistent { what: what.into(), advice: advice.into() };
        self.0.push(Problem { node, route: Route::default(), fault });
    }

    fn exclusive(&mut self, map: Field<'n>, [one, other]: [&str; 2]) {
        if let Some(second) = map.get(other).filter(|_| map.has(one) && map.has(other)) {
            self.add(second.key, format!("has both `{one}` and `{other}`"), "keep one");
        }
    }

    fn ascending(&mut self, least: Option<Field<'n>>, most: Option<Field<'n>>) {
        let amount = |field: Option<Field>| quantity(field?.text()?);
        if let (Some(least_field), Some((least, most))) = (least, amount(least).zip(amount(most)))
            // Both are rounded on the way.
            && least > most * 1.000_001
        {
            let name = least_field.key.text().unwrap_or_default();
            let what = format!("asks for more at `{name}` than its own limit allows");
            self.add(least_field.node, what, "lower it, or raise the limit");
        }
    }

    fn workload(&mut self, spec: Field<'n>) {
        let Some(template) = spec.at("template") else { return };
        let wanted =
            spec.at("selector.matchLabels").into_iter().flat_map(|it| it.node.effective_entries());
        let labels: Vec<_> = template
            .at("metadata.labels")
            .into_iter()
            .flat_map(|it| it.node.effective_entries())
            .collect();
        let may_equal = |one: &Node, other: &Node| {
            let is_open = |node: &Node| node.text().is_none_or(placeholder::in_name);
            one.text() == other.text() || is_open(one) || is_open(other)
        };
        let is_open = template.at("metadata.labels").is_some_and(|it| it.node.text().is_some());
        for entry in wanted.filter(|_| !is_open) {
            if !labels
                .iter()
                .any(|it| may_equal(&it.key, &entry.key) && may_equal(&it.value, &entry.value))
            {
                let what =
                    format!("selects by the label `{}`, which its pods do not match", entry.name());
                self.add(
                    &entry.key,
                    what,
                    "give `spec.template.metadata.labels` the same label and value",
                );
            }
        }
        if spec.node.text_at("strategy.type") == Some("Recreate")
            && let Some(settings) = spec.at("strategy.rollingUpdate")
        {
            self.add(settings.key, "has `rollingUpdate` with the strategy `Recreate`", "keep one");
        }
        let Some(pod) = template.at("spec") else { return };
        if let Some(policy) = pod.at("restartPolicy")
            && policy.text().is_some_and(|policy| policy != "Always")
        {
            self.add(
                policy.node,
                "has pods that do not always restart",
                "remove it, or write a Job",
            );
        }
        let claims = spec.items_at("volumeClaimTemplates");
        self.pod(
            pod,
            &claims.filter_map(|claim| claim.node.text_at("metadata.name")).collect::<Vec<_>>(),
        );
    }

    fn job(&mut self, spec: Field<'n>) {
        let Some(pod) = spec.at("template.spec") else { return };
        let policy = pod.at("restartPolicy");
        if policy.is_none_or(|policy| policy.text() == Some("Always")) {
            let node = policy.map_or(pod.key, |policy| policy.node);
            self.add(
                node,
                "has pods that always restart",
                "set `restartPolicy` to `OnFailure` or `Never`",
            );
        }
        self.pod(pod, &[]);
    }

    fn pod(&mut self, spec: Field<'n>, claims: &[&'n str]) {
        let own = spec.items_at("volumes").filter_map(|volume| volume.node.text_at("name"));
        let volumes: Vec<&str> = own.chain(claims.iter().copied()).collect();
        let knows_volumes = !volumes.iter().any(|name| placeholder::in_name(name))
            && spec.node.text_at("volumes").is_none();
        for container in spec.items_at("containers").chain(spec.items_at("initContainers")) {
            self.container(container);
            for name in container.items_at("volumeMounts").filter_map(|mount| mount.at("name")) {
                if let Some(text) = name.text().filter(|it| knows_volumes && !volumes.contains(it))
                {
                    let near = crate::text::nearest(text, volumes.iter().copied());
                    let advice = near
                        .map_or("add it to `volumes`".into(), |it| format!("did you mean `{it}`?"));
                    self.add(
                        name.node,
                        format!("mounts `{text}`, which is none of its volumes"),
                        advice,
                    );
                }
            }
        }
    }

    fn container(&mut self, container: Field<'n>) {
        if !container.has("image") {
            self.add(container.key, "has a container without an `image`", "add it");
        }
        for variable in container.items_at("env") {
            self.exclusive(variable, ["value", "valueFrom"]);
        }
        for probe in PROBES.iter().filter_map(|name| container.get(name)) {
            let handlers = HANDLERS.iter().filter(|name| probe.has(name)).count();
            if handlers != 1 && probe.node.text().is_none() {
                let advice = "give it exactly one of `exec`, `httpGet`, `tcpSocket` and `grpc`";
                self.add(probe.key, format!("has a probe with {handlers} handlers"), advice);
            }
        }
        if let Some((requests, limits)) =
            container.at("resources.requests").zip(container.at("resources.limits"))
        {
            for resource in requests.node.effective_entries() {
                self.ascending(requests.get(resource.name()), limits.get(resource.name()));
            }
        }
    }

    fn service(&mut self, spec: Field<'n>) {
        let service_type =
            spec.node.text_at("type").filter(|it| !it.is_empty()).unwrap_or("ClusterIP");
        let is_headless = spec.node.text_at("clusterIP").is_some() || spec.has("clusterIPs");
        let ports: Vec<Field> = spec.items_at("ports").collect();
        let may_have_ports = !ports.is_empty() || spec.node.text_at("ports").is_some();
        if !may_have_ports && !is_headless && service_type != "ExternalName" {
            self.add(spec.key, "has no port", "add one under `ports`");
        }
        for port in &ports {
            if ports.len() > 1 && !port.has("name") {
                self.add(port.key, "has several ports, and this one has no `name`", "name each");
            }
            if let Some(node_port) =
                port.at("nodePort").filter(|it| it.text().is_some_and(|it| it != "0"))
                && service_type == "ClusterIP"
            {
                let advice = "remove it, or set `type: NodePort`";
                self.add(
                    node_port.key,
                    "has a `nodePort`, which the type `ClusterIP` cannot have",
                    advice,
                );
            }
        }
    }

    fn volume_claim(&mut self, spec: Field<'n>) {
        for path in ["accessModes", "resources.requests.storage"] {
            if !spec.has(path) {
                self.add(spec.key, format!("lacks `spec.{path}`"), "add it");
            }
        }
    }

    fn ingress(&mut self, spec: Field<'n>) {
        for entry in spec.items_at("rules").flat_map(|rule| rule.items_at("http.paths")) {
            if let Some(path) =
                entry.at("path").filter(|it| it.text().is_some_and(|it| !it.starts_with('/')))
            {
                self.add(path.node, "has a `path` that is not absolute", "start it with `/`");
            }
            if let Some(port) = entry.at("backend.service.port") {
                self.exclusive(port, ["name", "number"]);
            }
        }
    }

    fn cluster_role_binding(&mut self, root: Field<'n>) {
        for subject in root.items_at("subjects") {
            if subject.node.text_at("kind") == Some("ServiceAccount") && !subject.has("namespace") {
                self.add(subject.key, "names a ServiceAccount without its `namespace`", "add it");
            }
        }
    }

    fn definition(&mut self, root: Field<'n>) {
        let text = |path| root.at(path)?.text();
        if let Some((plural, group)) = text("spec.names.plural").zip(text("spec.group"))
            && let Some(name) = root.at("metadata.name")
            && name.text().is_some_and(|name| name != format!("{plural}.{group}"))
        {
            self.add(
                name.node,
                "is not named after its plural and its group",
                format!("name it `{plural}.{group}`"),
            );
        }
    }
}
