import pytest
from latex2mathml.converter import convert

import symcirc as sc
from symcirc.formats.latex import latex


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("3*sigmoid(2*x - 1/2)", r"3 \sigma\left(2 x - \frac{1}{2}\right)"),
        ("(x + 1)^2/y", r"\frac{\left(x + 1\right)^{2}}{y}"),
        ("(1/x)^3", r"\left(\frac{1}{x}\right)^{3}"),
        ("2*3^x", r"2 \cdot 3^{x}"),
        ("2/x", r"\frac{2}{x}"),
        ("abs(x12) + sqrt(alpha_i)", r"\left|x_{12}\right| + \sqrt{\alpha_{i}}"),
        ("pi*relu(x)", r"\pi \operatorname{relu}\left(x\right)"),
        ("factorial(n + 1) - 2^-20", r"\left(n + 1\right)! - 2^{-20}"),
        ("1.5e-7*x", r"1.5 \cdot 10^{-7} x"),
        ("a_b_c", r"\mathit{a\_b\_c}"),
    ],
)
def test_examples(formula, expected):
    assert sc.parse(formula).to_latex() == expected
    convert(expected)


def test_a_spline_is_written_by_cases():
    assert r"\begin{cases}" in sc.spline_gate(1, [1], [0, 0, 1])("x").to_latex()


def test_a_long_formula_is_described():
    f = sc.variable("x")
    for _ in range(200):
        f = sc.tanh(f) + sc.sin(f)
    assert latex(f.node) == r"\langle\text{circuit of size 401 and depth 201 in x}\rangle"
