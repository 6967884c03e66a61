"""Applying a plan: the run loop and its journal."""
