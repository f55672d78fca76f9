"""Everything that a verdict rests on. Only a rule in `symcirc.kernel.rules` can make a fact."""

# Gates and their evaluation refer to one another, and must be loaded in this order.
import symcirc.kernel.gates  # noqa: F401
