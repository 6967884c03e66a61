"""Byte-exact snapshots of the files that a run can change."""
