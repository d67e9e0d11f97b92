# The fields of a kustomization that name other files, by their dotted paths.

# A file of manifests, or a folder with a kustomization. Either may be remote.
resources: [resources, bases, components]

# The settings of a plugin: inline, in a file, or built by a folder.
plugins: [generators, transformers, validators]

# A file, unless the text is the content itself. A generator's may be written KEY=PATH.
files:
  - configMapGenerator.env
  - configMapGenerator.envs
  - configMapGenerator.files
  - configurations
  - crds
  - helmCharts.additionalValuesFiles
  - helmCharts.valuesFile
  - openapi.path
  - patches
  - patches.path
  - patchesJson6902.path
  - patchesStrategicMerge
  - replacements.path
  - secretGenerator.env
  - secretGenerator.envs
  - secretGenerator.files

# The fields of `helmChartInflationGenerator` that kustomize still reads, and their names under `helmCharts`.
oldChartFields:
  chartName: name
  chartRepoUrl: repo
  chartVersion: version
  releaseName: releaseName
  values: valuesFile
  valuesLocal: valuesInline
  valuesMerge: valuesMerge
