# paul-lint's settings for this project. All of them are optional.
# `paul-lint schema` prints every key with its meaning.

# routing:
#   threshold: 3  # Claude does all of a plan with at most this many tasks
#   ratio: 0.5    # in a larger plan, Codex gets at least this share; a third if unset
