//! The services of each provider family, as `provider-<cloud>-<service>` names them.

pub struct Services {
    /// Those that every major version has.
    lasting: &'static str,
    /// The others, with the first and the last major version that has them.
    passing: &'static [(u64, u64, &'static str)],
}

impl Services {
    pub fn at(&self, major: u64) -> Vec<&'static str> {
        let passing =
            self.passing.iter().filter(|(first, last, _)| (*first..=*last).contains(&major));
        let lists = passing.map(|(_, _, names)| *names).chain([self.lasting]);
        let mut names: Vec<_> = lists.flat_map(str::split_whitespace).collect();
        names.sort_unstable();
        names
    }
}

const STILL: u64 = u64::MAX;

pub const AWS: Services = Services {
    lasting: "accessanalyzer account acm acmpca amp amplify apigateway apigatewayv2 appautoscaling \
        appconfig appflow appintegrations applicationinsights appmesh apprunner appstream \
        appsync athena autoscaling autoscalingplans backup batch bedrock bedrockagent \
        budgets ce chime cloud9 cloudcontrol cloudformation cloudfront cloudsearch \
        cloudtrail cloudwatch cloudwatchevents cloudwatchlogs codeartifact codecommit \
        codeguruprofiler codepipeline codestarconnections codestarnotifications \
        cognitoidentity cognitoidp configservice connect cur dataexchange datapipeline \
        datasync dax deploy detective devicefarm directconnect dlm dms docdb ds dynamodb ec2 \
        ecr ecrpublic ecs efs eks elasticache elasticbeanstalk elasticsearch \
        elastictranscoder elb elbv2 emr emrserverless evidently firehose fis fsx gamelift \
        glacier globalaccelerator glue grafana guardduty iam identitystore imagebuilder \
        inspector inspector2 iot ivs kafka kafkaconnect kendra keyspaces kinesis \
        kinesisanalytics kinesisanalyticsv2 kinesisvideo kms lakeformation lambda lexmodels \
        licensemanager lightsail location macie2 mediaconvert medialive mediapackage \
        mediastore memorydb mq mwaa neptune networkfirewall networkmanager opensearch \
        opensearchserverless organizations osis pinpoint pipes qldb quicksight ram rds \
        redshift redshiftserverless resourcegroups rolesanywhere route53 \
        route53recoverycontrolconfig route53recoveryreadiness route53resolver rum s3 \
        s3control sagemaker scheduler schemas secretsmanager securityhub serverlessrepo \
        servicecatalog servicediscovery servicequotas ses sesv2 sfn signer sns sqs ssm \
        ssoadmin swf timestreamwrite transcribe transfer vpc vpclattice waf wafregional \
        wafv2 workspaces xray",
    passing: &[
        (1, 1, "opsworks simpledb"),
        (
            2,
            STILL,
            "bedrockagentcore codebuild dsql emrcontainers networkmonitor oam route53profiles \
            s3vectors timestreaminfluxdb verifiedaccess",
        ),
    ],
};

pub const AZURE: Services = Services {
    lasting: "alertsmanagement analysisservices apimanagement appconfiguration appplatform \
        attestation authorization automation azurestackhci botservice cache cdn \
        certificateregistration cognitiveservices communication compute confidentialledger \
        consumption containerapp containerregistry containerservice cosmosdb costmanagement \
        customproviders databoxedge databricks datafactory datamigration dataprotection \
        datashare dbformysql dbforpostgresql devices deviceupdate devtestlab digitaltwins \
        elastic eventgrid eventhub fluidrelay guestconfiguration hdinsight healthbot \
        healthcareapis insights iotcentral keyvault kusto loadtestservice logic \
        machinelearningservices maintenance managedidentity management maps \
        marketplaceordering netapp network notificationhubs operationalinsights \
        operationsmanagement orbital policyinsights portal powerbidedicated purview \
        recoveryservices relay resources search security securityinsights servicebus \
        servicefabric servicelinker signalrservice solutions spring sql storage storagecache \
        storagesync streamanalytics synapse web",
    passing: &[
        (1, 1, "dbformariadb labservices logz media mixedreality storagepool timeseriesinsights"),
        (
            2,
            STILL,
            "dashboard desktopvirtualization devcenter devopsinfrastructure oracle \
            servicenetworking",
        ),
    ],
};

pub const GCP: Services = Services {
    lasting: "accesscontextmanager activedirectory alloydb apigee appengine artifact beyondcorp \
        bigquery bigtable binaryauthorization certificatemanager cloud cloudbuild \
        cloudfunctions cloudfunctions2 cloudplatform cloudrun cloudscheduler cloudtasks \
        composer compute container containeranalysis containerattached containeraws \
        containerazure datacatalog dataflow datafusion datalossprevention dataplex dataproc \
        datastream dialogflowcx dns documentai essentialcontacts eventarc filestore \
        firebaserules gke gkehub healthcare iam iap identityplatform kms logging memcache \
        mlengine monitoring networkconnectivity networkmanagement networksecurity \
        networkservices notebooks orgpolicy osconfig oslogin privateca pubsub redis \
        secretmanager servicenetworking sourcerepo spanner sql storage storagetransfer tags \
        vertexai vpcaccess workflows",
    passing: &[
        (1, 1, "datastore"),
        (1, 2, "tpu"),
        (2, STILL, "cloudidentity cloudquotas developerconnect gemini memorystore modelarmor"),
        (3, STILL, "firestore"),
    ],
};
