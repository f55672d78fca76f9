"""The rules of inference. A certificate names a rule as ``module.function``."""
