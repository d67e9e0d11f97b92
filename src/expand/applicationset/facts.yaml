# What Argo CD 3.5's ApplicationSets have.

# The generators that ask a server, with the parameters that they give. `null` is any.
remoteGenerators:
  scmProvider: [
    organization, repository, repository_id, url, branch, branchNormalized, sha, short_sha, short_sha_7, labels ]
  pullRequest: [
    number, title, author, labels, branch, branch_slug, target_branch, target_branch_slug,
    head_sha, head_short_sha, head_short_sha_7 ]
  clusterDecisionResource: null
  plugin: null

# Under these keys, `{{` may be meant for Helm, Prometheus or another program.
freeText: [
  values, valuesObject, parameters, annotations, commonAnnotations, patches, env, jsonnet, info,
  jqPathExpressions, elements, elementsYaml, templatePatch ]

# A tag that starts with one of these is meant for the set, wherever it stands.
parameterPrefixes: [values., metadata.labels., metadata.annotations., path.base, path.file, "path["]

goKeywords: [end, else, break, continue, nil]
