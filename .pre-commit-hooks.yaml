- id: assay
  name: Assay
  description: Classifies the staged files, and stops a commit that holds a secret.
  entry: assay check --staged
  language: python
  pass_filenames: false
  always_run: true
  verbose: true # the table is worth seeing when the check passes too
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
