import symcirc as sc
from symcirc.constructions import parts


def certificates():
    yield "lipschitz_bound", sc.lipschitz_bound("ln(x^2 - x + 3/2)", (0, 1))
    yield "threshold_from_reciprocals", parts.threshold("1/x", 3)
    yield "relu_from_sigmoids", sc.simulate("relu(x - y)", "sigmoid", bits=6)
    yield "product_from_splines", sc.simulate("x*exp(y)", "spline", bits=6)
    yield "threshold_on_the_cube", sc.simulate("threshold(x + y - 2)", "tanh", sc.integers(0, 1), 6)
