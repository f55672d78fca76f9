"""Taylor models in several variables, for many cells at once, over floats or over balls.

A model of a function on a cell is a polynomial in t ∈ [-1, 1]^n with a bound on their difference.
Read `arithmetic`, `polynomials`, `stages`, `walk`, `bounds` and `forms`, in that order.
"""
