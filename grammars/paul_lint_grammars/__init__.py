"""The Lark grammars: the one definition of what a plan is made of."""
