"""DasGupta and Schnitger: which gate functions approximate as well as splines."""

from symcirc.paper import Paper

paper = Paper(
    "Efficient Approximation with Neural Networks: A Comparison of Gate Functions",
    authors="Bhaskar DasGupta and Georg Schnitger",
    short="DasGupta and Schnitger",
    items=[
        "Definition 1.1",
        "Definition 1.2",
        "Definition 1.3",
        "Definition 1.4",
        "Proposition 1.1",
        "Definition 1.5",
        "Theorem 1.1",
        "Definition 2.1",
        "Proposition 2.1",
        "Remark 2.1",
        "Proposition 2.2",
        "Lemma 2.1",
        "Definition 2.2",
        "Fact 2.1",
        "Proposition 2.3",
        "Proposition 2.4",
        "Definition 3.1",
        "Lemma 3.1",
        "Theorem 3.1",
        "Claim 1",
        "Remark 3.1",
        "Remark 3.2",
        "Proposition 3.1",
        "Definition 3.2",
        "Proposition 3.2",
        "Remark 3.3",
    ],
)
