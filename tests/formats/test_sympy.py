import pytest
import sympy
from flint import fmpq
from sympy import Rational

import symcirc as sc

x, y = sympy.symbols("x y")
POINTS = [Rational(n, 4) for n in range(-8, 9)]


def agree(circuit, expression, points):
    for point in points:
        ours = circuit.enclose({"x": point, "y": "1/3"})
        theirs = sympy.N(expression.subs({x: point, y: Rational(1, 3)}), 30)
        assert float(ours.lower) == pytest.approx(float(theirs), abs=1e-12)


@pytest.mark.parametrize(
    "formula",
    [
        "3*sigmoid(2*x - 1/2) - relu(x)",
        "threshold(x) + signum(x - 1) + abs(x*y)",
        "exp(x)*ln(3 + x) - log2(5 + x) + pi*e",
        "tanh(x) + erf(x) + sin(x)*cos(y) + tan(x/2) + asin(x/2) + atan(x)",
        "(x + 3)^(1/3) + (x + 3)^pi + 2^x + x^300/2^300 + factorial(x + 2)",
        "max(x, y, 1/2) - min(x, 0)",
    ],
)
def test_there_and_back(formula):
    circuit = sc.parse(formula)
    expression = circuit.to_sympy()
    agree(circuit, expression, POINTS)
    agree(sc.parse(expression), expression, POINTS)


def test_gates_survive_the_trip():
    circuit = sc.parse("3*sigmoid(2*x - 1/2) - relu(x)")
    assert sc.parse(circuit.to_sympy()).gates == {"sigmoid", "relu"}
    assert sc.parse("x^2 + sin(x)/2").to_sympy() == x**2 + sympy.sin(x) / 2


def test_own_gates_are_written_out():
    circuit = sc.spline_gate(1, [1], [0, 0, 1])("2*x") + sc.gate("x/(1 + x^2)")("x - y")
    agree(circuit, circuit.to_sympy(), POINTS)


@pytest.mark.parametrize(
    "expression",
    [
        sympy.Heaviside(x) + sympy.Heaviside(x - 1, 0) + sympy.sign(x + 1),
        sympy.Piecewise((x, x < 0), (1, x <= 1), (x**2, True)),
        sympy.Piecewise((sympy.log(x), x > 0), (1 / x, x < 0), (7, True)),
        sympy.Piecewise((1, (x > -1) & (x < 1)), (2, sympy.Eq(x, 1) | (x <= -2)), (3, True)),
        sympy.asinh(x) + sympy.atanh(x / 3) + sympy.sec(x / 2) + sympy.cosh(x) + sympy.erfc(x),
    ],
)
def test_conventions_are_those_of_sympy(expression):
    agree(sc.parse(expression), expression, POINTS)


def test_what_sympy_leaves_undefined_or_complex_is_undefined():
    for expression in (sympy.Piecewise((x, x > 0)), x ** Rational(1, 3)):
        assert sc.parse(expression)(1) == 1
        with pytest.raises(sc.InputError):
            sc.parse(expression)(-8)


def test_a_float_is_its_binary_value():
    assert sc.parse(-0.1 * x)(1) == -fmpq(*(0.1).as_integer_ratio())


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        (sympy.gamma(x), "gamma"),
        (sympy.Function("sin")(x) + 1, "sin"),
        (x + sympy.I, "I"),
        (sympy.oo * x, "oo"),
        (x + sympy.Symbol("x", positive=True), "two different"),
        (sympy.Symbol("z", imaginary=True), "not real"),
        (x <= 1, "expected a SymPy expression"),
        (sympy.Piecewise((1, y), (0, True)), "must compare"),
        (sympy.Float(2) ** 10**9 * x, "too many bits"),
    ],
)
def test_refusals(expression, cause):
    with pytest.raises(sc.InputError, match=cause):
        sc.parse(expression)


def test_sharing_is_kept_on_the_way_in_and_limited_on_the_way_out():
    f = sc.variable("x")
    for _ in range(10):
        f = sc.relu(2 * f - 1) - sc.relu(f / 3)
    assert sc.parse(f.to_sympy())("7/3") == f("7/3")
    for _ in range(20):
        f = sc.relu(2 * f - 1) - sc.relu(f / 3)
    with pytest.raises(sc.LimitError):
        f.to_sympy()


def test_an_algebraic_knot_becomes_a_root():
    circuit = sc.flatten("abs(x^3 - 2)").to_circuit()
    agree(circuit, circuit.to_sympy(), POINTS[::4])
