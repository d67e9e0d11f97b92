# Which version each pin gets, and how it is written. `Run` in run.rs explains the keys.
spec: |
  format: 1
  name: platform
  repo: {url: https://github.com/acme/platform.git}
  crossplane: {scope: cluster}
  versions: {crossplane: 1.19.0, provider-aws: v1.21.0}
  clouds:
    aws: {services: [s3]}
  environments: {dev: {}, prod: {}}
  apps:
    web:
      chart: {repo: https://charts.acme.example, name: nginx, version: 1.2.0}

cases:
  a bump by hand stays:
    - {edit: {&web apps/web/Chart.yaml: {1.2.0: 1.3.0}}, pins: {web: 1.3.0}, contains: {*web : 1.3.0}}
  a rollback by hand stays, and the spec follows it:
    - {edit: {*web : {1.2.0: 1.1.0}}, pins: {web: 1.1.0}, contains: {planewright.yaml: 1.1.0}}
  the spec raises a pin:
    - {set: [apps.web.chart.version=1.4.0], contains: {*web : "version: 1.4.0"}}
  the spec does not lower a pin:
    - {set: [apps.web.chart.version=1.0.0], pins: {web: 1.2.0}, says: can only raise a pin}
  a forced version lowers the pin and the spec:
    - {pin: {web: 1.0.0}, contains: {*web : "version: 1.0.0", planewright.yaml: 1.0.0}}
  a pin that was bumped both ways is no conflict:
    - {edit: {*web : {1.2.0: 1.3.0}}, pin: {web: 1.4.0}, contains: {*web : "version: 1.4.0"}}
  quotes and comments stay:
    - {edit: {*web : {1.2.0: "'1.2.0' # why"}}, pin: {web: 1.4.0}, contains: {*web : "'1.4.0' # why"}}
    - {edit: {*web : {"'": '"'}}, pin: {web: 1.5.0}, contains: {*web : '"1.5.0" # why'}}
  a block scalar keeps its header:
    - edit: {*web : {1.2.0: ">- # why\n      1.2.0"}}
      pin: {web: 1.4.0}
      contains: {*web : ">- # why\n      1.4.0"}
  line endings stay:
    - {edit: {*web : {"\n": "\r\n"}}, pin: {web: 1.4.0}, contains: {*web : "version: 1.4.0\r\n"}}
  an alias at the pin's version moves with it:
    - edit: {*web : {"1.2.0\n": "1.2.0\n  - {name: nginx, repository: oci://r.example, alias: b, version: 1.2.0}\n"}}
      pin: {web: 1.4.0}
      contains: {*web : "alias: b, version: 1.4.0"}
  an alias at another version is no pin, even where it comes first:
    - edit: {*web : {"dependencies:\n": "dependencies:\n  - {name: nginx, repository: oci://r.example, alias: b, version: 0.9.0}\n"}}
      pins: {web: 1.2.0}
    - {pin: {web: 1.4.0}, contains: {*web : "alias: b, version: 0.9.0"}}
  a fork in the chart's place is left to the user:
    - {edit: {*web : {"name: nginx": "name: fork"}}, pin: {web: 1.4.0}, says: set the version by hand}
  a bump does not keep a removed app's chart:
    - {edit: {*web : {1.2.0: 1.3.0}}, set: [apps.web=null], absent: [*web]}
  an override has a pin of its own:
    - {set: [apps.web.versions.prod=1.0.0], pins: {web: 1.2.0, web-prod: 1.0.0}}
    - {pin: {web: 1.4.0}, contains: {&prod apps/web/prod/Chart.yaml: "version: 1.0.0"}}
  ending an override that is ahead gets a note:
    - {set: [apps.web.versions.prod=2.0.0]}
    - {set: [apps.web.versions=null], absent: [*prod], says: web goes down from 2.0.0 to 1.2.0}

  a new member joins its family at the highest version:
    - edit: {&s3 providers/aws/provider/provider-aws-s3.yaml: {v1.21.0: v1.22.0}}
      set: ["clouds.aws.services=[s3, ec2]"]
      pins: {provider-aws: v1.22.0}
      contains:
        &ec2 providers/aws/provider/provider-aws-ec2.yaml: ":v1.22.0"
        providers/aws/provider/provider-family-aws.yaml: ":v1.21.0"
  a new member gets the tag without the digest:
    - edit: {*s3 : {v1.21.0: "v1.22.0@sha256:00"}}
      set: ["clouds.aws.services=[s3, ec2]"]
      contains: {*ec2 : ":v1.22.0\n", *s3 : "v1.22.0@sha256:00"}
  a digest alone takes an at sign:
    - {pin: {provider-aws: "sha256:00"}, contains: {*s3 : "provider-aws-s3@sha256:00"}}
  a member has to exist:
    - {set: ["clouds.aws.services=[s3, s33]"], error: s33}
  a pin has to exist:
    - {pin: {wbe: 1.0.0}, error: has no pin `wbe`}

  Crossplane moves one minor version a run:
    - {pin: {crossplane: 1.18.0}}
    - {upgrade: [crossplane], major: true, contains: {&crossplane crossplane/Chart.yaml: "version: 1.19."}, says: comes next}
  a new major version has to be asked for:
    - {upgrade: [crossplane], says: is a new major version}
    - {upgrade: [crossplane], contains: {*crossplane : "version: 1.20."}}
    - {upgrade: [crossplane], major: true, contains: {*crossplane : "version: 2.0."}}
  providers wait for Crossplane 2:
    - {upgrade: [aws], major: true, contains: {*s3 : ":v1."}, says: once Crossplane 2 is healthy}
    - {pin: {provider-aws: v2.0.0}, error: is made for Crossplane 2}
  Crossplane cannot go back below its providers:
    - {pin: {crossplane: 2.0.0, provider-aws: v2.0.0}, says: skips a minor version}
    - {pin: {crossplane: 1.20.0}, error: is made for Crossplane 2}
  a mismatch that the manifests have already is the user's business:
    - {edit: {*s3 : {v1.21.0: v2.0.0}}, pins: {provider-aws: v2.0.0}}
  a floating tag is never raised:
    - {edit: {*crossplane : {1.19.0: ~1.19}}, upgrade: [crossplane], pins: {crossplane: ~1.19}, says: no exact version}
  Crossplane has to be at a version that the templates know:
    - {pin: {crossplane: 1.2.0}, error: is older than planewright supports}
    - {pin: {crossplane: 99.0.0}, error: does not know}
    - {pin: {crossplane: stable}, error: is no exact version}
