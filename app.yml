# The GitHub App's manifest. The set-up page adds the addresses and sends it to GitHub.
name: Assay
description: Tells what a pull request changes, what does not belong in it, and whether it leaks a secret.
public: false

default_permissions:
  checks: write
  contents: read
  issues: read
  merge_queues: read
  metadata: read
  pull_requests: write

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - pull_request_review
  - pull_request_review_comment

# Shown on the set-up page and by `assay doctor`; not sent to GitHub.
reasons:
  checks: To post the check run, and hear when someone asks for a re-run.
  contents: To read commits, files and the settings. Assay cannot change code.
  issues: To hear /assay commands, and read the issues that a pull request closes.
  merge_queues: To check merge groups, which a required check would otherwise hold up.
  metadata: To tell whether a person has write access. GitHub grants this to every App.
  pull_requests: To read pull requests and reviews, keep one comment, and apply labels and reviewers.
