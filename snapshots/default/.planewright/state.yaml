writtenBy: 0.1.0
scope: namespaced
