"""Reading a plan: bytes to Lark tree to frozen model."""
