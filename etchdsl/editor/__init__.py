"""`etch lsp`: a language server for rules, examples and YAML cards.

It resolves no name and lists no keyword itself. `analysis` runs the real checker and keeps what that says about each
name, and `mending` asks the real grammar. `project` finds the games that a file belongs to. Only `server` and
`positions` speak the protocol.
"""
