"""Certificates that use every rule about variation and correlation."""

import symcirc as sc
from symcirc.boolean import correlation, inner_product, parity, reduce_support, symmetric_bent


def certificates():
    yield "variation-enumerated", inner_product(4).variation()
    yield "variation-cases", symmetric_bent(7).variation()
    yield "variation-heaviside", sc.variation([3, -1, "1/2", 2], activation="heaviside")
    yield "variation-subcube", sc.variation([1, 2, 1, 2])
    yield "variation-parities", inner_product(10).variation()
    yield "variation-ladder", sc.variation(parity(65), activation="heaviside")
    yield "variation-finite", sc.variation([1, 2], [[1, 0], [0, 1], [1, 1]])
    yield "variation-support", reduce_support([3, 2, -1], [[1, 0], [0, 1], [1, 1]])
    yield "correlation-spectral", correlation(inner_product(10))
    yield "correlation-l1", correlation([-1, 1])
