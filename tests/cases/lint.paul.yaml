# Whole plans under all the rules, the configuration, and fixes.

a_sound_plan_has_no_findings:
  plan: plans/login.md
  expect: {findings: []}

a_sound_plan_is_left_as_it_is:
  plan: plans/login.md
  unsafe-fixes: true
  expect: {fixed: plans/login.md}

a_plan_copied_to_another_phase_is_told_what_to_change:
  plan: plans/login.md
  path: .paul/phases/02-signup/02-03-PLAN.md
  expect:
    findings:
      - {rule: phase-mismatch, line: 2, message: 01-example}
      - {rule: plan-mismatch, line: 3}
      - wrong-summary-name

a_task_cannot_edit_what_the_plan_protects:
  plan: {tasks: [{files: db/schema.sql}], protect: [db/schema.sql]}
  select: [boundary-conflict]
  expect:
    findings: [{rule: boundary-conflict, severity: error, message: db/schema.sql}]

a_note_on_the_boundary_frees_the_tasks_own_file:
  plan: {tasks: [{files: db/schema.sql}], protect: [db/schema.sql (existing tables)]}
  select: [boundary-conflict]
  expect: {findings: []}

a_house_rule_is_a_rule_like_any_other:
  plan: plans/login.md
  config:
    house-rules:
      python-needs-mypy:
        message: Run mypy too.
        each: task
        when: {files: "*.py"}
        require: {verify: mypy}
    lint:
      severity: {python-needs-mypy: warning}
  expect:
    findings: [{rule: python-needs-mypy, severity: warning, message: Run mypy too.}]

a_byte_order_mark_goes_and_the_line_ends_stay:
  plan: "\uFEFF---\r\nphase: 01-example\r\n---\r\nLog in.\r\n"
  select: [byte-order-mark]
  expect:
    findings: [byte-order-mark]
    fixed: "---\r\nphase: 01-example\r\n---\r\nLog in.\r\n"

a_misspelt_key_is_mended_on_request:
  plan: &misspelt |
    ---
    delegaton: auto  # let the agents do it
    ---
    Log in.
  select: [misspelt-key]
  unsafe-fixes: true
  expect:
    findings: [{rule: misspelt-key, line: 2, message: delegaton}]
    fixed: |
      ---
      delegation: auto  # let the agents do it
      ---
      Log in.

a_fix_that_would_start_agents_is_not_made_unasked:
  plan: *misspelt
  select: [misspelt-key]
  expect: {fixed: *misspelt}
