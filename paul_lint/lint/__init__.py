"""The lint engine."""
