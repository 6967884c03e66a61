# Accept, retry and escalate.

shared:
  - &one {tasks: [{files: a.txt}]}
  - &two {tasks: [{files: a.txt}, {files: b.txt}]}
  - &write-a {writes: {a.txt: "a\n"}}
  - &write-b {writes: {b.txt: "b\n"}}
  - &blocked
    plan: *two
    files: {a.txt: "old\n"}
    agent:
      1:
        - {writes: {a.txt: "half\n", new/x.txt: x}, says: "Status: BLOCKED"}
        - *write-a
      2: *write-b
    expect: {exit-code: 3}

good_work_is_accepted_and_summed_up:
  plan: *two
  agent:
    1: {<<: *write-a, says: "Status: DONE\nChose the short form."}
    2: *write-b
  expect:
    decisions: {1: [accept], 2: [accept]}
    prompts: {2: [{has: Chose the short form.}]}
    output:
      lacks: unverified
      lines:
        - "Execution mode: delegated"
        - "Executor assignment: 2 Claude, 0 Codex (no file conflicts)"
        - "Delegated execution summary:"
        - "Tasks delegated: 2"
        - "Accepted on first try: 2"
        - "Retried: 0"
        - "Escalated: 0"
        - "Tasks via Claude: 2"
        - "Tasks via Codex: 0"
        - "Tasks via Codex (fallback): 0"

claims_alone_are_escalated_after_three_retries:
  plan: *one
  expect:
    exit-code: 3
    decisions: {1: [retry, retry, retry, escalate]}
    executors: {1: &four [claude, claude, claude, claude]}
    reviews: {1: []}
    output: {has: after 3 retries}
  then:
    - expect: {exit-code: 3, executors: {1: *four}}

failing_output_and_a_gap_reach_the_next_prompt:
  plan: {tasks: [{files: a.txt, verify: diff a.txt wanted.txt}]}
  files: {wanted.txt: "right\n"}
  agent:
    1: [{writes: {a.txt: "mistaken\n"}}, {writes: {a.txt: "right\n"}}]
  judge:
    1: [{verdict: gap, reason: the heading is missing}, {verdict: pass}]
  expect:
    output: {has: "Retried: 1"}
    prompts:
      1:
        - {lacks: mistaken}
        - {has: mistaken}
        - {has: the heading is missing, lacks: mistaken}

a_blocked_task_escalates_at_once_and_keeps_its_work: &at-once
  plan: *one
  agent:
    1: {writes: {a.txt: "half\n"}, says: "Status: BLOCKED\nNo key."}
  expect:
    exit-code: 3
    executors: {1: [claude]}
    judges: {1: []}
    output: {has: No key.}
    tree: {a.txt: "half\n"}

a_task_that_needs_context_escalates_at_once_and_keeps_its_work:
  <<: *at-once
  agent:
    1: {writes: {a.txt: "half\n"}, says: "**Status:** needs context\nNo key."}

free_text_is_guidance:
  <<: *blocked
  then:
    - answer: Use the second key
      expect:
        prompts: {1: [{}, {has: Use the second key}]}
        reviews: {1: [{has: Use the second key}]}

an_executors_name_hands_the_task_over:
  <<: *blocked
  then:
    - answer: Codex
      expect:
        executors: {1: [claude, codex]}
        output: {has: "Tasks via Codex: 1"}

skip_rolls_the_task_back:
  <<: *blocked
  then:
    - answer: skip
      expect:
        changed: [b.txt]
        tree: {a.txt: "old\n", b.txt: "b\n", new: null}
        output: {has: "Skipped: 1"}

skip_leaves_what_the_person_edited_while_it_waited:
  <<: *blocked
  then:
    - writes: {a.txt: "mine\n"}
      answer: skip
      expect: {tree: {a.txt: "mine\n"}}

accepting_against_the_evidence_is_not_a_pass:
  <<: *blocked
  then:
    - answer: accept
      expect:
        tree: {a.txt: "half\n"}
        output: {has: "Task 1 unverified: Accepted by the person"}

stop_keeps_the_question:
  <<: *blocked
  then:
    - {answer: stop, expect: {exit-code: 1}}
    - {expect: {exit-code: 3}}
    - {answer: retry, expect: {exit-code: 0}}

recheck_evaluates_the_persons_mend_without_an_agent:
  plan: {tasks: [{files: a.txt, verify: test -f needed.txt}]}
  agent: {1: *write-a}
  then:
    - writes: {needed.txt: ""}
      answer: recheck
      expect: {executors: {1: *four}}

changing_nothing_is_accepted_on_the_judges_pass: &unchanged
  plan: *one
  files: {a.txt: "a\n"}
  expect: {reviews: {1: [{has: nothing changed}]}}

changing_nothing_escalates_when_the_judge_cannot_tell:
  <<: *unchanged
  judge: {1: {verdict: unverified}}
  expect: {exit-code: 3, reviews: {1: [{has: nothing changed}]}}

changing_nothing_escalates_without_a_judge:
  <<: *unchanged
  options: [--judge, off]
  expect: {exit-code: 3, reviews: {1: []}}

what_nobody_checked_is_listed:
  plan: {tasks: [{files: a.txt, verify: The page looks right in a browser}]}
  agent: {1: *write-a}
  options: [--judge, off]
  expect: {output: {has: Task 1 unverified}}

the_judge_sees_the_diff_undeclared_files_and_later_tasks:
  plan: {tasks: [{files: a.txt}, {files: b.txt, name: Polish the footer}]}
  agent:
    1: {writes: {a.txt: "alpha\n", extra.txt: "x\n"}}
    2: *write-b
  options: [--judge, codex]
  expect:
    judges: {1: [codex]}
    reviews:
      1: [{starts-with: "# Review:", has: [+alpha, extra.txt, Polish the footer]}]
    output: {has: "not declared: extra.txt"}

an_agents_words_cannot_act_on_a_terminal_or_ci:
  plan: {tasks: [{files: a.txt, verify: diff a.txt /dev/null}]}
  agent:
    1: {writes: {a.txt: "\e[2J\e]0;title\a\n##[error]planted\n"}}
  expect:
    exit-code: 3
    output: {has: planted, lacks: ["\e", "\a", "##[error]"]}
