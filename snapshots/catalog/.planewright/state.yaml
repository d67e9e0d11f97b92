writtenBy: 0.2.0
scope: namespaced
