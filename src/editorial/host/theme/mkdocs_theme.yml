extends: material
font: false
favicon: assets/editorial/logo.svg
icon:
  logo: material/check-decagram
features:
  - content.code.copy
  - navigation.footer
  - navigation.indexes
  - navigation.prune
  - navigation.tabs
palette:
  - media: "(prefers-color-scheme: light)"
    scheme: default
    primary: custom
    accent: custom
    toggle: { icon: material/weather-night, name: Switch to the dark theme }
  - media: "(prefers-color-scheme: dark)"
    scheme: slate
    primary: custom
    accent: custom
    toggle: { icon: material/white-balance-sunny, name: Switch to the light theme }
