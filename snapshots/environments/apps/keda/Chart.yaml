apiVersion: v2
name: keda
version: 0.1.0
dependencies:
  - name: keda
    repository: https://kedacore.github.io/charts
    version: 2.17.0
