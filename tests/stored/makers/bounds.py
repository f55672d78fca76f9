import symcirc as sc


def certificates():
    yield "supnorm", sc.supnorm("tanh(3*x)", "sin(2*x) + x^2/9", (-1, 1))
    yield "contact", sc.prove("abs(sin(x)/x) <= 1", (-3, 3))
    yield (
        "kinks",
        sc.supnorm(sc.gate("max(sin(x), cos(x))")("2*x"), domain=[(0, "1/2"), (1, "pi/2")]),
    )
    yield "tail", sc.prove("n^2 <= 2^n", sc.integers(4, "inf"))
    yield "refuted", sc.prove("abs(exp(x) - 1) < 1", (0, 1), given="x > 1/2")
    yield "undecided", sc.prove("ln(x) <= 1", (-1, 1))
    yield "lipschitz", sc.lipschitz_constant("abs(x)*exp(x)", (-1, 1))
    yield "range", sc.extremes("x*ln(x)", "(0, 1]")
    yield "compare", sc.size("exp(x) + sin(x)") * sc.sqrt(2) <= sc.log_size("x/1024")
    yield "uses", sc.uses_only("exp(exp(x) - 1)", "exp")
    yield "mean value", sc.prove("sin(x) <= x", (0, "1/2"))
    yield "pole", sc.prove("tan(x) > 1", "[1, pi/2)")
    yield "outer abs", sc.supnorm("abs(sin(3*x))", domain=(-1, 1))
