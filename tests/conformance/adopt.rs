//! `planewright adopt` on a repository that a real Argo CD is already syncing.
