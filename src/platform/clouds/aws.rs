//! Amazon Web Services.

use serde_json::{Value, json};

use super::PodAnnotation;
use crate::catalog::Cloud;
use crate::platform::accounts::Owned;
use crate::platform::authentication::{Authentication, BackendAccess, Pod, Trust, TrustMethod};
use crate::spec::{AssumedRole, Aws, AwsAuth};
use crate::yaml::Node;

pub const ROLE_ANNOTATION: &str = "eks.amazonaws.com/role-arn";

pub(super) fn authenticate<'a>(
    aws: &'a Aws,
    owned: Owned<'a>,
    pod: &mut Pod<'a>,
) -> Authentication<'a> {
    let (auth, role) = (aws.auth.unwrap_or_default(), aws.role_arn.as_deref());
    let by_token =
        |source| Authentication::keyless(owned, source, Trust::new(TrustMethod::AwsOidc, role));
    let mut authentication = match auth {
        AwsAuth::Secret => Authentication::with_secret(owned),
        AwsAuth::Irsa if pod.identity(ROLE_ANNOTATION, role) == role => by_token("IRSA"),
        // Another role trusts the same token directly, so no account is a way into another.
        AwsAuth::Irsa => by_token("WebIdentity"),
        AwsAuth::WebIdentity => Authentication {
            token_file: Some(pod.mount_token(Cloud::Aws, "sts.amazonaws.com")),
            ..by_token("WebIdentity")
        },
        AwsAuth::PodIdentity => {
            let default = owned.spec.clouds.aws.as_ref().filter(|it| it.auth == Some(auth));
            let pod_role = default.and_then(|it| it.role_arn.as_deref());
            Authentication::keyless(
                owned,
                "PodIdentity",
                Trust::new(TrustMethod::AwsPodIdentity, pod_role),
            )
        }
    };
    // A key, or the pod's one identity, first has to assume the account's own role.
    let starts_elsewhere =
        auth == AwsAuth::Secret || auth == AwsAuth::PodIdentity && owned.environment.is_some();
    let own_role = aws.role_arn.iter().filter(|_| starts_elsewhere).map(|arn| (arn, None));
    let further_roles = aws.assume_roles.iter().map(|it| (&it.role_arn, it.external_id.clone()));
    let mut via = authentication.identity;
    for (arn, external_id) in own_role.chain(further_roles) {
        authentication.chain.push(AssumedRole { role_arn: arn.clone(), external_id });
        authentication.trusts.push(Trust {
            method: TrustMethod::AwsAssumeRole,
            identity: Some(arn),
            via,
        });
        via = Some(arn);
    }
    authentication
}

pub(super) fn backend_access(authentication: &Authentication) -> BackendAccess {
    let mut access = BackendAccess::default();
    if authentication.secret.is_some() {
        access.file_setting = Some("shared_credentials_file");
        access.settings.push(("profile", json!("default")));
    }
    if let Some(token_file) = &authentication.token_file {
        access.variables = vec![
            json!({"name": "AWS_ROLE_ARN", "value": authentication.identity}),
            json!({"name": "AWS_WEB_IDENTITY_TOKEN_FILE", "value": token_file}),
        ];
    }
    access
}

pub(super) fn read_config(config: &Node, pod: PodAnnotation, is_environment: bool) -> Value {
    let mut chain = config.items_at("assumeRoleChain").iter();
    let web_role = config.text_at("credentials.webIdentity.roleARN");
    let has_own_token = config.at("credentials.webIdentity.tokenConfig").is_some();
    let (auth, role) = match config.text_at("credentials.source") {
        Some("IRSA" | "InjectedIdentity") => (Some(AwsAuth::Irsa), pod(ROLE_ANNOTATION)),
        Some("WebIdentity") if has_own_token => (Some(AwsAuth::WebIdentity), web_role),
        Some("WebIdentity") => (Some(AwsAuth::Irsa), web_role),
        // An environment's own role is the first that it assumes.
        Some("PodIdentity") if is_environment => {
            (Some(AwsAuth::PodIdentity), chain.next().and_then(|it| it.text_at("roleARN")))
        }
        Some("PodIdentity") => (Some(AwsAuth::PodIdentity), None),
        _ => (None, None),
    };
    let assumed: Vec<Value> = chain
        .map(|it| json!({"roleArn": it.text_at("roleARN"), "externalId": it.text_at("externalID")}))
        .collect();
    json!({"auth": auth, "roleArn": role, "assumeRoles": (!assumed.is_empty()).then_some(assumed)})
}

/// The account of the role that the provider ends up in.
pub(super) fn account_id<'a>(config: &'a Node, pod: PodAnnotation<'_, 'a>) -> Option<&'a str> {
    let last_assumed =
        config.items_at("assumeRoleChain").last().and_then(|it| it.text_at("roleARN"));
    account_of_role(last_assumed.or_else(|| match config.text_at("credentials.source")? {
        "WebIdentity" => config.text_at("credentials.webIdentity.roleARN"),
        "IRSA" => pod(ROLE_ANNOTATION),
        _ => None,
    })?)
}

/// From `arn:aws:iam::ACCOUNT:role/NAME`.
pub(super) fn account_of_role(arn: &str) -> Option<&str> {
    arn.split(':').nth(4)
}
