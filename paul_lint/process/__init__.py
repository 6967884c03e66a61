"""Starting, watching and stopping other programs."""
