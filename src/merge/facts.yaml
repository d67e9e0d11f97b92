# What the merge knows about the lists, maps and files that it meets.

# A key that names a list item, with those that tell namesakes apart. The first that fits counts.
naturalKeys:
  name: [group, kind, namespace]
  step: []
  path: [op]
  chart: []
  ref: []
  description: []
  server: [namespace]
  kind: [group, namespace]
  toFieldPath: []
  secretKey: []
  key: [effect]
  id: []
  host: []
  containerPort: [protocol]
  port: [protocol]

# The keys of maps and lists in which any member makes sense without the others. In most it does
# not: what is left of `automated` still turns automatic sync on.
independentMembers: [annotations, labels, podAnnotations, podLabels, nodeSelector, tolerations,
                     data, env, finalizers, ignoreDifferences, syncOptions, tags]

# Endings of the names of texts in which each line is a rule of its own.
ruleSets: [.gitignore, .gitattributes, .helmignore, policy.csv]
