//! One file a rule. Its name is the rule's id, its test's name and its heading in `docs/rules.md`.

mod application_cycle;
mod broken_composition;
mod conflict_marker;
mod crossplane_version;
mod deadlocked_wave;
mod dropped_kind;
mod duplicate_key;
mod duplicate_name;
mod duplicate_resource_name;
mod early_kind;
mod empty_generator;
mod exposed_credential;
mod floating_version;
mod foreign_provider_config;
mod generation_failed;
mod ignored_application;
mod invalid_composed_resource;
mod invalid_composite;
mod invalid_field;
mod invalid_managed_resource;
mod invalid_patch;
mod invalid_pattern;
mod invalid_rbac;
mod invalid_spec;
mod invalid_url;
mod invalid_yaml;
mod label_tracking;
mod lost_exclusions;
mod misplaced_finalizer;
mod missing_composition;
mod missing_function;
mod missing_namespace;
mod missing_object;
mod missing_path;
mod missing_provider;
mod missing_provider_config;
mod missing_runtime_config;
mod missing_secret_store;
mod missing_xrd;
mod not_a_manifest;
mod outdated_api;
mod project_violation;
mod provider_family;
mod prunable_definition;
mod render_failed;
mod retyped_value;
mod server_side_apply;
mod shared_cloud_resource;
mod shared_object;
mod skipped_minor;
mod spelt_out_default;
mod too_large;
mod unawaited_wave;
mod undefined_project;
mod unfetchable_module;
mod unfilled_placeholder;
mod unknown_parameter;
mod unknown_sync_option;
mod unmatched_kind;
mod unmatched_selector;
mod unmatched_target;
mod unnested_values;
mod unprefixed_version;
mod unproduced_secret;
mod unread_value;
mod unresolved_reference;
mod unserved_api;
mod unset_value;
mod unsynced_folder;
mod unwatched_pin;
mod wrong_template_language;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::finding::{EXPOSED_CREDENTIAL, TOO_LARGE};
use super::{Findings, Subject};
pub(super) use skipped_minor::may_pin_crossplane;

static SUMMARIES: LazyLock<BTreeMap<String, String>> =
    LazyLock::new(|| crate::yaml::read_built_in(include_str!("summaries.yaml")));

pub struct Rule {
    pub id: &'static str,
    pub(super) check: fn(&Subject, &mut Findings),
}

impl Rule {
    pub fn summary(&self) -> &'static str {
        &SUMMARIES[self.id]
    }
}

pub static RULES: &[Rule] = &[
    Rule { id: "application-cycle", check: application_cycle::check },
    Rule { id: "broken-composition", check: broken_composition::check },
    Rule { id: "conflict-marker", check: conflict_marker::check },
    Rule { id: "crossplane-version", check: crossplane_version::check },
    Rule { id: "deadlocked-wave", check: deadlocked_wave::check },
    Rule { id: "dropped-kind", check: dropped_kind::check },
    Rule { id: "duplicate-key", check: duplicate_key::check },
    Rule { id: "duplicate-name", check: duplicate_name::check },
    Rule { id: "duplicate-resource-name", check: duplicate_resource_name::check },
    Rule { id: "early-kind", check: early_kind::check },
    Rule { id: "empty-generator", check: empty_generator::check },
    Rule { id: EXPOSED_CREDENTIAL, check: exposed_credential::check },
    Rule { id: "floating-version", check: floating_version::check },
    Rule { id: "foreign-provider-config", check: foreign_provider_config::check },
    Rule { id: "generation-failed", check: generation_failed::check },
    Rule { id: "ignored-application", check: ignored_application::check },
    Rule { id: "invalid-composed-resource", check: invalid_composed_resource::check },
    Rule { id: "invalid-composite", check: invalid_composite::check },
    Rule { id: "invalid-field", check: invalid_field::check },
    Rule { id: "invalid-managed-resource", check: invalid_managed_resource::check },
    Rule { id: "invalid-patch", check: invalid_patch::check },
    Rule { id: "invalid-pattern", check: invalid_pattern::check },
    Rule { id: "invalid-rbac", check: invalid_rbac::check },
    Rule { id: "invalid-spec", check: invalid_spec::check },
    Rule { id: "invalid-url", check: invalid_url::check },
    Rule { id: "invalid-yaml", check: invalid_yaml::check },
    Rule { id: "label-tracking", check: label_tracking::check },
    Rule { id: "lost-exclusions", check: lost_exclusions::check },
    Rule { id: "misplaced-finalizer", check: misplaced_finalizer::check },
    Rule { id: "missing-composition", check: missing_composition::check },
    Rule { id: "missing-function", check: missing_function::check },
    Rule { id: "missing-namespace", check: missing_namespace::check },
    Rule { id: "missing-object", check: missing_object::check },
    Rule { id: "missing-path", check: missing_path::check },
    Rule { id: "missing-provider", check: missing_provider::check },
    Rule { id: "missing-provider-config", check: missing_provider_config::check },
    Rule { id: "missing-runtime-config", check: missing_runtime_config::check },
    Rule { id: "missing-secret-store", check: missing_secret_store::check },
    Rule { id: "missing-xrd", check: missing_xrd::check },
    Rule { id: "not-a-manifest", check: not_a_manifest::check },
    Rule { id: "outdated-api", check: outdated_api::check },
    Rule { id: "project-violation", check: project_violation::check },
    Rule { id: "provider-family", check: provider_family::check },
    Rule { id: "prunable-definition", check: prunable_definition::check },
    Rule { id: "render-failed", check: render_failed::check },
    Rule { id: "retyped-value", check: retyped_value::check },
    Rule { id: "server-side-apply", check: server_side_apply::check },
    Rule { id: "shared-cloud-resource", check: shared_cloud_resource::check },
    Rule { id: "shared-object", check: shared_object::check },
    Rule { id: "skipped-minor", check: skipped_minor::check },
    Rule { id: "spelt-out-default", check: spelt_out_default::check },
    Rule { id: TOO_LARGE, check: too_large::check },
    Rule { id: "unawaited-wave", check: unawaited_wave::check },
    Rule { id: "undefined-project", check: undefined_project::check },
    Rule { id: "unfetchable-module", check: unfetchable_module::check },
    Rule { id: "unfilled-placeholder", check: unfilled_placeholder::check },
    Rule { id: "unknown-parameter", check: unknown_parameter::check },
    Rule { id: "unknown-sync-option", check: unknown_sync_option::check },
    Rule { id: "unmatched-kind", check: unmatched_kind::check },
    Rule { id: "unmatched-selector", check: unmatched_selector::check },
    Rule { id: "unmatched-target", check: unmatched_target::check },
    Rule { id: "unnested-values", check: unnested_values::check },
    Rule { id: "unprefixed-version", check: unprefixed_version::check },
    Rule { id: "unproduced-secret", check: unproduced_secret::check },
    Rule { id: "unread-value", check: unread_value::check },
    Rule { id: "unresolved-reference", check: unresolved_reference::check },
    Rule { id: "unserved-api", check: unserved_api::check },
    Rule { id: "unset-value", check: unset_value::check },
    Rule { id: "unsynced-folder", check: unsynced_folder::check },
    Rule { id: "unwatched-pin", check: unwatched_pin::check },
    Rule { id: "wrong-template-language", check: wrong_template_language::check },
];
