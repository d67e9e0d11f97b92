//! The logic that differs by cloud, in one file a cloud. Plain facts are in the catalog.

pub mod aws;
pub mod azure;
pub mod gcp;

use serde_json::Value;

use super::accounts::Owned;
use super::authentication::{Authentication, BackendAccess, Pod};
use crate::catalog::Cloud;
use crate::spec::Account;
use crate::yaml::Node;

/// Looks up an annotation of the ServiceAccount that a provider runs as.
pub type PodAnnotation<'f, 'a> = &'f dyn Fn(&str) -> Option<&'a str>;

/// How `pod` authenticates to an account. The pod gets what it needs for that.
pub fn authenticate<'a>(owned: Owned<'a>, pod: &mut Pod<'a>) -> Option<Authentication<'a>> {
    let authentication = match owned.account {
        Account::Aws(account) => aws::authenticate(account, owned, pod),
        Account::Azure(account) => azure::authenticate(account, owned, pod),
        Account::Gcp(account) => gcp::authenticate(account, owned, pod),
        Account::Terraform(_) => return None,
    };
    pod.trusts.extend(&authentication.trusts);
    Some(authentication)
}

pub fn backend_access(authentication: &Authentication) -> BackendAccess {
    match authentication.account {
        Account::Aws(_) => aws::backend_access(authentication),
        Account::Azure(account) => azure::backend_access(account, authentication),
        Account::Gcp(_) => gcp::backend_access(authentication),
        Account::Terraform(_) => BackendAccess::default(),
    }
}

/// The file, in a Terraform module's working folder, with the credentials of a cloud.
pub fn terraform_credentials_file(cloud: Cloud) -> String {
    format!("{cloud}-credentials")
}

/// The keys of an account that a ProviderConfig's `spec` implies, beside its Secret and the
/// catalog's `configFields`. A key that it does not imply is null.
pub fn read_config(cloud: Cloud, config: &Node, pod: PodAnnotation, is_environment: bool) -> Value {
    match cloud {
        Cloud::Aws => aws::read_config(config, pod, is_environment),
        Cloud::Azure => azure::read_config(config),
        Cloud::Gcp => gcp::read_config(config, pod),
        Cloud::Terraform => Value::Null,
    }
}

/// The region that a resource's `region` or `location` names. `global` and `EU` name none.
pub fn read_region(cloud: Cloud, location: &str) -> Option<String> {
    match cloud {
        Cloud::Aws | Cloud::Gcp => location.contains('-').then(|| location.to_lowercase()),
        Cloud::Azure => Some(location.to_owned()),
        Cloud::Terraform => None,
    }
}

/// The ID of the account that a ProviderConfig's `spec` leads to, if that can be seen.
pub fn account_id<'a>(
    cloud: Cloud,
    config: &'a Node,
    pod: PodAnnotation<'_, 'a>,
) -> Option<&'a str> {
    match cloud {
        Cloud::Aws => aws::account_id(config, pod),
        Cloud::Azure | Cloud::Gcp => config.text_at(cloud.accounts()?.id_field()?),
        Cloud::Terraform => None,
    }
}

/// The same for a Terraform `provider` block, from the value of its `terraformIdSetting`. `pod` is
/// given only if the block has no credentials of its own.
pub fn terraform_account_id<'a>(
    cloud: Cloud,
    setting: Option<&'a str>,
    pod: Option<PodAnnotation<'_, 'a>>,
) -> Option<&'a str> {
    match cloud {
        Cloud::Aws => aws::account_of_role(setting.or_else(|| pod?(aws::ROLE_ANNOTATION))?),
        Cloud::Azure | Cloud::Gcp => setting,
        Cloud::Terraform => None,
    }
}
