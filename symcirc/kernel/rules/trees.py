"""The norms of the function of a decision tree."""

from typing import Literal

from flint import fmpq

from symcirc.kernel.claims import Measure, Phrase, Subject
from symcirc.kernel.cube import root_of_size
from symcirc.kernel.facts import rule
from symcirc.kernel.graph import constant
from symcirc.kernel.numbers import HALF, ZERO
from symcirc.kernel.tree import Tree, spectrum
from symcirc.kernel.walsh import l1

Feature = Literal["leaves", "leaf total", "largest size", "least size", "l2 norm", "spectral norm"]

_WORDS = {
    "leaves": "the number of leaves for ",
    "leaf total": "the sum of the absolute values of the leaves that are reached for ",
    "largest size": "the largest absolute value of ",
    "least size": "the least absolute value of ",
}


class TreeFeature(Subject, frozen=True):
    tree: Tree
    feature: Feature

    @property
    def label(self) -> str:
        return self.feature

    def phrase(self) -> Phrase:
        return _WORDS.get(self.feature, f"the {self.feature} of "), self.tree


@rule
def measure(tree: Tree, feature: Feature) -> Measure:
    """A feature of a decision tree, exactly. Only "leaves" counts leaves that no input reaches.

    A leaf below tests of k different variables is reached from 2^(d-k) points, which gives the l2
    norm. The spectral norm is 2^(d/2) times the sum of the absolute values of the coefficients
    of f in the characters (-1)^(u.x).
    """
    subject, expansion = TreeFeature(tree, feature), tree.expansion()
    sizes = [abs(value) for _, value in expansion.leaves]
    if feature == "l2 norm":
        mean = sum((value**2 / 2**depth for depth, value in expansion.leaves), ZERO)
        return Measure.exactly(subject, (constant(mean) * 2**tree.d) ** HALF)
    if feature == "spectral norm":
        _, _, numerators, denominator = spectrum(expansion)
        return Measure.exactly(subject, root_of_size(tree.d) * fmpq(l1(numerators), denominator))
    if feature in ("leaves", "leaf total"):
        return Measure.exactly(
            subject, len(tree.leaves) if feature == "leaves" else sum(sizes, ZERO)
        )
    return Measure.exactly(subject, max(sizes) if feature == "largest size" else min(sizes))


@rule
def jumps(tree: Tree) -> Measure:
    """Bounds on the spectral norm of a tree of any depth, in time that grows with its size alone.

    Let the jump at a node be half the difference of the means of f over its two branches. A node
    at depth k adds +-jump/2^k to the coefficients of 2^k characters, each of which has the node's
    variable and otherwise only variables tested above it. So the sum of the absolute values of
    the coefficients is at most |mean of f| + the sum of all |jumps|. It is equal to that if no
    two nodes test the same variable, and in any case at least the largest |f(x)|.
    """
    mean, splits, leaves = tree.expansion()
    upper = sum((abs(split.jump) for split in splits), abs(mean))
    distinct = len({split.variable for split in splits}) == len(splits)
    lower = upper if distinct else max(abs(value) for _, value in leaves)
    scale = root_of_size(tree.d)
    return Measure(TreeFeature(tree, "spectral norm"), scale * lower, scale * upper)
