- id: paul-lint
  name: paul-lint
  description: Lint PAUL plans.
  entry: paul-lint check
  language: python
  # One process: it shares a large batch between cores itself, and prints one summary.
  require_serial: true
  # A numbered plan is a plan anywhere, but a bare PLAN.md only under .paul/.
  files: |
    (?xi)(
      (^|/)\.paul/(.*/)?plan
      | (^|/)[a-z]{0,2}\d[\d.]*[a-z]{0,2}[-_ ](
          ([^/]*[-_ ])?plan
          | [^-_ /]+[-_ ]plan[-_ ][^/]*
          | [a-z]{0,2}\d[^/]*-fix-?\d*
        )
      | (^|/)plan[-_ ][a-z]{0,2}\d[^/]*
    )\.md$
  # PAUL's other documents, abandoned plans, and GSD's plans, which have the same names.
  exclude: |
    (?xi)(
      [-_. ]superseded(/|[-_. ][^/]*$)
      | [-_ ](summary|audit|uat|apply|template)([-_ ](?!plan\.md)[^-_ /]+)?\.md$
      | (^|/)(\.planning|node_modules|templates|superseded)/
    )
