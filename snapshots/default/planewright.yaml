format: 1
name: platform
repo:
  url: https://github.com/acme/platform.git
clouds: {aws: {}, azure: {}}
examples: true
