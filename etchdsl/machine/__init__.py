"""The instruction set, the lowering to it, and the two back ends that run it."""

ENGINES = ("interpreter", "native")
