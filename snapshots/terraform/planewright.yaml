format: 1
name: platform
repo:
  url: https://github.com/acme/platform.git
clouds: {terraform: {}}
examples: true
apis: {network: {cloud: terraform, group: platform.acme.example, module: "git::https://github.com/acme/modules.git//network?ref=v1.0.0"}}
secrets: {store: doppler}
