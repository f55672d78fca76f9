"""Kůrková, Savický and Hlaváčková: how many perceptrons a function on the cube needs."""

from symcirc.paper import Paper

paper = Paper(
    "Representations and Rates of Approximation of Real-Valued Boolean Functions "
    "by Neural Networks",
    authors="Věra Kůrková, Petr Savický and Kateřina Hlaváčková",
    short="Kůrková, Savický and Hlaváčková",
    items=[
        "Theorem 2.1",
        "Theorem 2.2",
        "Proposition 2.3",
        "Lemma 2.4",
        "Corollary 2.5",
        "Theorem 2.6",
        "Theorem 2.7",
        "Theorem 2.8",
        "Theorem 2.9",
        "Theorem 2.10",
        "Corollary 3.1",
        "Corollary 3.2",
        "Corollary 3.3",
        "Theorem 3.4",
        "Lemma 3.5",
        "Lemma 3.6",
        "Theorem 3.7",
        "Lemma 5.1",
    ],
)
