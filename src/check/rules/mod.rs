//! One file a rule. Its name is the rule's id, its test's name and its heading in `docs/rules.md`.

mod application_cycle;
mod conflict_marker;
mod crossplane_version;
mod deadlocked_wave;
mod dropped_kind;
mod duplicate_key;
mod duplicate_name;
mod early_kind;
mod exposed_credential;
mod floating_version;
mod foreign_provider_config;
mod invalid_composite;
mod invalid_field;
mod invalid_managed_resource;
mod invalid_pattern;
mod invalid_spec;
mod invalid_yaml;
mod label_tracking;
mod lost_exclusions;
mod misplaced_finalizer;
mod missing_function;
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
mod retyped_value;
mod server_side_apply;
mod shared_object;
mod skipped_minor;
mod too_large;
mod unawaited_wave;
mod undefined_project;
mod unfetchable_module;
mod unknown_sync_option;
mod unnested_values;
mod unprefixed_version;
mod unproduced_secret;
mod unsynced_folder;
mod unwatched_pin;

pub(super) use skipped_minor::may_pin_crossplane;

pub static RULES: &[super::Rule] = &[
    application_cycle::RULE,
    conflict_marker::RULE,
    crossplane_version::RULE,
    deadlocked_wave::RULE,
    dropped_kind::RULE,
    duplicate_key::RULE,
    duplicate_name::RULE,
    early_kind::RULE,
    exposed_credential::RULE,
    floating_version::RULE,
    foreign_provider_config::RULE,
    invalid_composite::RULE,
    invalid_field::RULE,
    invalid_managed_resource::RULE,
    invalid_pattern::RULE,
    invalid_spec::RULE,
    invalid_yaml::RULE,
    label_tracking::RULE,
    lost_exclusions::RULE,
    misplaced_finalizer::RULE,
    missing_function::RULE,
    missing_path::RULE,
    missing_provider::RULE,
    missing_provider_config::RULE,
    missing_runtime_config::RULE,
    missing_secret_store::RULE,
    missing_xrd::RULE,
    not_a_manifest::RULE,
    outdated_api::RULE,
    project_violation::RULE,
    provider_family::RULE,
    prunable_definition::RULE,
    retyped_value::RULE,
    server_side_apply::RULE,
    shared_object::RULE,
    skipped_minor::RULE,
    too_large::RULE,
    unawaited_wave::RULE,
    undefined_project::RULE,
    unfetchable_module::RULE,
    unknown_sync_option::RULE,
    unnested_values::RULE,
    unprefixed_version::RULE,
    unproduced_secret::RULE,
    unsynced_folder::RULE,
    unwatched_pin::RULE,
];
