"""Tools for testing plans, rules, executors and other plugins."""
