# Which files count as moved. `Case` in src/merge/tests/cases.rs explains the keys.

a file is found by its object, its lines or its extension:
  - base:
      a.yaml: &s3 |
        apiVersion: pkg.crossplane.io/v1
        kind: Provider
        metadata:
          name: s3
        spec:
          a: 1
    user:
      b.yaml: "kind: Provider\napiVersion: pkg.crossplane.io/v1\nmetadata: {name: s3}"
      c.yaml: &rds |
        apiVersion: pkg.crossplane.io/v1
        kind: Provider
        metadata:
          name: rds
        spec:
          a: 1
    moves: {a.yaml: b.yaml}
  - base: {a.yaml: &values "# Values of podinfo\npodinfo:\n  replicas: 1\n  logLevel: info\n"}
    user: {b.yaml: "# Values of podinfo\npodinfo:\n  replicas: 3\n  logLevel: info\n"}
    moves: {a.yaml: b.yaml}
  - base: {a.yaml: *values}
    user: {a.yml: "other: 1\n"}
    moves: {a.yaml: a.yml}

files without a mark of their own follow their folder:
  - base:
      apps/a/Chart.yaml: &chart-a "apiVersion: v2\nname: a\nversion: 0.0.0\n"
      apps/a/values.yaml: "{}\n"
      apps/b/Chart.yaml: &chart-b "apiVersion: v2\nname: b\nversion: 0.0.0\n"
      apps/b/values.yaml: "{}\n"
    user:
      charts/a/Chart.yaml: *chart-a
      charts/a/values.yaml: "{}\n"
      charts/b/Chart.yaml: *chart-b
      charts/b/values.yaml: "{}\n"
    moves:
      apps/a/Chart.yaml: charts/a/Chart.yaml
      apps/a/values.yaml: charts/a/values.yaml
      apps/b/Chart.yaml: charts/b/Chart.yaml
      apps/b/values.yaml: charts/b/values.yaml

look-alikes are not moves:
  - base: {s3.yaml: *s3}
    user: {rds.yaml: *rds}
    moves: {}
  - base: {a.yaml: *s3}
    user: {b.yaml: *s3, c.yaml: *s3}
    moves: {}
  - base: {a/Chart.yaml: *chart-a, a/values.yaml: *values}
    user: {own/Chart.yaml: "apiVersion: v2\nname: own\nversion: 0.0.0\n", own/values.yaml: *values}
    moves: {}
  - base: {dev.yaml: *values, prod.yaml: *values}
    user: {prod.yaml: *values, staging.yaml: *values}
    moves: {}
  - base: {dev/a.yaml: *s3, prod/a.yaml: *s3}
    user: {prod/a.yaml: *s3, staging/a.yaml: *s3}
    moves: {}
