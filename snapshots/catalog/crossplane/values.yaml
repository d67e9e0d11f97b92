# The chart is a dependency, so its values go under its name.
crossplane: {}
