"""What is drawn is what was computed."""

import math

import pytest
from matplotlib import pyplot

import symcirc as sc

HUGE = "2^900 * (4*sigmoid(x / 2^900) - 2)"


@pytest.fixture(autouse=True)
def closed():
    yield
    pyplot.close("all")


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_an_error_far_below_floats_lies_in_its_band():
    (ax,) = sc.plots.error_curve(HUGE, "x", (-1, 1)).axes
    band = ax.patches[0].get_height() / 2
    points = [(x, y) for x, y in ax.lines[-1].get_xydata() if not math.isnan(y)]
    assert len(points) > 100
    assert all(abs(y) <= band and abs(y + band * x**3) < band / 100 for x, y in points)
    assert "2^{-180" in ax.get_ylabel()


def test_a_curve_has_gaps_where_the_function_has_none():
    (ax,) = sc.plots.functions({"root": "sqrt(x)"}, (-1, 1), points=40).axes
    assert all(math.isnan(y) == (x < 0) for x, y in ax.lines[0].get_xydata()[:-1])


def test_a_spline_is_drawn_with_its_irrational_knots():
    (ax,) = sc.plots.spline("relu(x^2 - 2)").axes
    assert list(ax.lines[1].get_xdata()) == pytest.approx([-(2**0.5), 2**0.5])


def test_a_small_circuit_shows_its_weights_and_a_large_one_a_count():
    assert {"x", "3", "2", "sigmoid\n-1/2"} <= set(texts(sc.plots.circuit("3*sigmoid(2*x - 1/2)")))
    x = deep = sc.variable("x")
    assert "992 more" in texts(sc.plots.circuit(sum(sc.relu(x - k) for k in range(1000))))
    for _ in range(1500):
        deep = sc.tanh(deep)
    assert "1494\nlayers" in texts(sc.plots.circuit(deep))
    assert "Σ" in texts(sc.plots.circuit(7))[0]


def test_rates_and_growth_reach_beyond_floats():
    errors = {1: sc.supnorm("x", domain=(0, 4)), 2: "2^-5000", 3: 0}
    measured, bound = sc.plots.rates(errors, {"bound": "2^n"}).axes[0].lines
    assert list(measured.get_ydata()) == pytest.approx([2, -5000], abs=1e-4)
    assert list(bound.get_ydata()) == [1, 2, 3]
    size, bits = sc.plots.growth({s: f"sin(2^{s} * x)" for s in (2, 8)}, bits=lambda s: 2 * s).axes
    assert [list(line.get_ydata()) for line in size.lines + bits.lines] == [[1, 1], [1, 3], [2, 4]]


def test_a_spectrum_and_a_tree():
    bars = sc.plots.spectrum(sc.boolean.majority(3)).axes[0].collections[0].get_segments()
    assert [abs(low[1] + high[1]) for low, high in bars] == [0, 0.5, 0.5, 0.5, 0, 0, 0, 0.5]
    assert texts(sc.plots.tree((0, 5, (1, "1/2", -3)))) == ["5", "1/2", "-3", "x1", "x0"]
    shown = texts(sc.plots.tree(sc.DecisionTree.random(1000, 12, 200)))
    assert sum(int(t.split()[0]) if "leaves" in t else "x" not in t for t in shown) == 1000


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("tree", [3, (0, (1, -1, 1), (2, -1, 1))])
def test_a_tree_fits_its_figure(tree):
    assert "<svg" in sc.plots.svg(sc.plots.tree(tree))


def test_the_same_picture_has_the_same_bytes():
    assert sc.plots.svg(sc.plots.circuit("sin(x)")) == sc.plots.svg(sc.plots.circuit("sin(x)"))


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: sc.plots.error_curve("x*y", 0, (0, 1)), "one input"),
        (lambda: sc.plots.error_curve("x", 0, (0, "inf")), "bounded"),
        (lambda: sc.plots.error_curve("x", 0, (0, 1), error="1/2"), "certified result"),
        (lambda: sc.plots.functions({"f": "ln(x)"}, (-2, -1), points=4), "no value"),
        (lambda: sc.plots.rates([1, 2]), "dict"),
        (lambda: sc.plots.spline(sc.flatten("abs(x)", (-1, 1)), (-2, 2)), "defined only"),
    ],
)
def test_bad_input_is_named(draw, message):
    with pytest.raises(sc.InputError, match=message):
        draw()
