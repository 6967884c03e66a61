"""What agents report having spent."""

from collections.abc import Iterable

from paul_lint.executor import Outcome


def describe_usage(outcomes: Iterable[Outcome | None]) -> str:
    """Tokens and cost in words, or nothing when no agent reported any."""
    usages = [outcome.usage for outcome in outcomes if outcome]
    sent = sum(usage.input_tokens or 0 for usage in usages)
    received = sum(usage.output_tokens or 0 for usage in usages)
    costs = [usage.cost_usd for usage in usages if usage.cost_usd is not None]
    parts = [f"{sent:,} tokens in, {received:,} out"] if sent or received else []
    if costs:
        parts.append(
            f"${sum(costs):.4f}" + ("" if len(costs) == len(usages) else " where reported")
        )
    return "; ".join(parts)
