"""Functions on the Boolean cube: spectra, variation, perceptron networks, Hadamard matrices."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
