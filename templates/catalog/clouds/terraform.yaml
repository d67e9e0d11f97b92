# One package, without services. It has no accounts either: its modules use those of the other clouds.
name: terraform
title: Terraform
package: provider-terraform
group: tf.upbound.io
namespacedGroup: tf.m.upbound.io
namespacedSince: 1
kinds: [Workspace]
