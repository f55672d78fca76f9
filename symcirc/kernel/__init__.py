"""Everything that a verdict rests on. Only a rule in `symcirc.kernel.rules` can make a fact."""
