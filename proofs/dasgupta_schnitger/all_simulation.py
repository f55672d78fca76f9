"""Proposition 1.1 in full, and the estimates of Proposition 2.1 for every circuit."""

from proofs.dasgupta_schnitger import paper
from proofs.lemmas import integer_power
from symcirc import Argument, equal, exp, ln, variable
from symcirc.arguments import between, sum_of
from symcirc.paper import prose, step


class Circuits:
    """Circuits are known by numbers c. Each has a size, a depth, a Lipschitz-bound 2^bits, and a
    value F(c, x) at each point x of its cube; uses(i, c) = 1 if its gates are from the i-th class.
    """

    def __init__(self, A):
        names = "uses", "size", "depth", "bits", "F"
        self.A, (self.uses, self.size, self.depth, self.bits, self.F) = A, map(A.function, names)

    def within(self, c, gates, s, d):
        return (
            equal(self.uses(gates, c), 1),
            self.size(c) <= s,
            self.depth(c) <= d,
            self.bits(c) <= s,
        )

    def for_each(self, gates, say):
        """Definition 1.4: `say(c, s, d)` is about each circuit of the class within s and d."""
        A = self.A
        with (
            A.each("c", real=True) as c,
            A.each("s", 1) as s,
            A.each("d", 1) as d,
            A.suppose(*self.within(c, gates, s, d)),
        ):
            return say(c, s, d)

    def simulation(self, say, c, s, d, other, gates, k):
        """That `other` simulates c with the constant k, which `say` assumes or proves."""
        steps = [say(claim) for claim in self.within(other, gates, (s + 1) ** k, k * (d + 1))]
        with self.A.each("x", real=True) as x:
            return [*steps, say(abs(self.F(c, x) - self.F(other, x)) <= 2**-s)]


@paper.argument("Proposition 1.1")
def equivalence_in_general():
    r"""Definition 1.4 speaks only of size, depth, Lipschitz-bound and values, so the certificate
    takes these as arbitrary functions of a circuit's number. It assumes that first[c, s, d] and
    second[c, s, d] are simulations with integer constants $k_1$ and $k_2$, and concludes that their
    composition is one with $k = 3 k_1 k_2$; this $k$ is ours. A circuit simulates itself with
    $k = 1$. The definition of $\equiv$ is symmetric as it stands.
    """
    A = Argument()
    C, k1, k2 = Circuits(A), A.integer("k1", 1), A.integer("k2", 1)
    first, second = A.function("first"), A.function("second")
    one = C.for_each(1, lambda c, s, d: C.simulation(A.assume, c, s, d, first(c, s, d), 2, k1))
    two = C.for_each(2, lambda c, s, d: C.simulation(A.assume, c, s, d, second(c, s, d), 3, k2))

    def composed(c, s, d):
        size, depth, middle = (s + 2) ** k1, k1 * (d + 1), first(c, s + 1, d)
        integer_power(A, s + 2, k1)
        A.have(depth >= 1)
        base = A.have(
            ln(s + 2) <= 2 * ln(s + 1),
            A.have(ln(s + 2) <= ln((s + 1) ** 2)),
            A.law("ln of a product")(s + 1, s + 1),
        )
        A.have(ln(s + 1) >= 0), A.have(ln(s + 2) >= 0)
        exact = A.have(equal(exp(ln(s + 2)), s + 2))
        large = A.have(size >= s + 2, exact, A.law("exp increases")(ln(s + 2), k1 * ln(s + 2)))
        squared = A.have(
            size <= (s + 1) ** (2 * k1), A.have(k1 * ln(s + 2) <= 2 * k1 * ln(s + 1), base)
        )
        doubles = A.have(
            (s + 1) ** k1 >= 2,
            A.have(equal(exp(ln(s + 1)), s + 1)),
            A.law("exp increases")(ln(s + 1), k1 * ln(s + 1)),
        )
        A.have(size + 1 <= (s + 1) ** (3 * k1), squared, doubles, large)
        logs = A.have(
            ln(size + 1) <= 3 * k1 * ln(s + 1),
            A.law("ln increases")(size + 1, (s + 1) ** (3 * k1)),
            A.law("ln of exp")(3 * k1 * ln(s + 1)),
        )
        k = 3 * k1 * k2
        sizes = A.have(
            (size + 1) ** k2 <= (s + 1) ** k, A.have(k2 * ln(size + 1) <= k * ln(s + 1), logs)
        )
        depths = A.have(k2 * (depth + 1) <= k * (d + 1))
        errors = A.have(2**-size <= 2 ** -(s + 1), large), A.have(equal(2 * 2 ** -(s + 1), 2**-s))
        for claim, reason in zip(C.within(middle, 2, size, depth), one, strict=False):
            A.have(claim, reason(c, s + 1, d))
        last = second(middle, size, depth)
        bounds = [reason(middle, size, depth) for reason in two[:-1]]

        def say(claim):
            if "x" not in claim.relation.left.inputs:
                return A.have(claim, *bounds, sizes, depths)
            x = variable("x")
            return A.have(claim, one[-1](c, s + 1, d, x), two[-1](middle, size, depth, x), *errors)

        return C.simulation(say, c, s, d, last, 3, k)

    yield "transitive", A.conclude(*C.for_each(1, composed))
    itself = C.for_each(1, lambda c, s, d: C.simulation(A.have, c, s, d, c, 1, 1))
    yield "reflexive", A.conclude(*itself)


def recurrence(A, s):
    """The paper's ε_i, with steps that they are a geometric sum, from 0 to 2^(-2s) up to i = s."""
    eps, q, unit = A.function("eps"), 2 ** (3 * s), 2 ** (-5 * s**2)
    start = A.assume(equal(eps(0), 0))
    with A.each("i", 1) as i:
        rule = A.assume(equal(eps(i), q * eps(i - 1) + unit))
    A.have(q >= 2, A.law("exp increases")(ln(2), 3 * s * ln(2)))
    geometric = A.induction(
        lambda i: equal(eps(i), unit * sum_of(lambda j: 2 ** (3 * s * j), 0, i - 1)),
        0,
        base=lambda: start,
        by=lambda i: [rule(i), shifted(A, s, i)],
    )
    closed = A.induction(
        lambda i: eps(i) <= unit * (2 ** (3 * s * i) - 1), 0, base=lambda: start, by=rule
    )
    with A.each("i", 0, s) as i:
        small = A.have(
            unit * 2 ** (3 * s * i) <= 2 ** (-2 * s), A.have(3 * s * i - 5 * s**2 <= -2 * s)
        )
        small = A.have(eps(i) <= 2 ** (-2 * s), closed(i), small)
    positive = A.induction(lambda i: eps(i) >= 0, 0, base=lambda: start, by=rule)
    return eps, rule, geometric, positive, small


def shifted(A, s, i):
    """A geometric sum times its ratio is the next one, less 1."""

    def total(k):
        return sum_of(lambda j: 2 ** (3 * s * j), 0, k - 1)

    return A.induction(lambda k: equal(2 ** (3 * s) * total(k), total(k + 1) - 1), 0)(i - 1)


@paper.argument("Proposition 2.1")
def error_recurrence_in_general():
    r"""For every $s$ and every circuit. Number the vertices in topological order, and let t[v] hold
    the threshold and the inputs' share. If the weights are at most $2^s$, each gate has
    Lipschitz-bound $2^s$ within 1 of its input, and its replacement is within $2^{-5s^2}$ there,
    then every vertex is off by at most $2^{-2s}$. The recurrence is the paper's.
    """
    A = Argument()
    s = A.integer("s", 1)
    eps, rule, geometric, positive, small = recurrence(A, s)
    yield step("the recurrence, at every depth", A.conclude(geometric, small))

    W, t, gate, block, y, z = (A.function(name) for name in ("W", "t", "gate", "block", "y", "z"))

    def fed(values, v):
        return sum_of(lambda u: W(v, u) * values(u), 1, v - 1) + t(v)

    with A.each("v", 1, s) as v:
        exact, replaced = (
            A.assume(equal(y(v), gate(v, fed(y, v)))),
            A.assume(equal(z(v), block(v, fed(z, v)))),
        )
        with A.each("u", 1, v - 1) as u:
            weight = A.assume(abs(W(v, u)) <= 2**s)
        with A.each("x", real=True) as x, A.suppose(abs(x - fed(y, v)) <= 1):
            close = A.assume(abs(block(v, x) - gate(v, x)) <= 2 ** (-5 * s**2))
            lipschitz = A.assume(abs(gate(v, x) - gate(v, fed(y, v))) <= 2**s * abs(x - fed(y, v)))

    A.have(s <= 2**s, A.induction(lambda k: k + 1 <= 2**k, 0)(s))
    A.have(2 ** (3 * s) >= 1)

    def next_vertex(k, v):
        before, earlier = eps(k - 1), A.hypothesis
        A.have(before >= 0, positive(k - 1))
        with A.suppose(v > k - 1):

            def term(u):
                off = earlier(u)
                sides = [A.have(e * W(v, u) <= 2**s, weight(v, u)) for e in (1, -1)]
                return A.have(
                    abs(W(v, u) * (z(u) - y(u))) <= 2**s * before, off, *sides, cases=[z(u) < y(u)]
                )

            def drift(u):
                return sum_of(lambda i: W(v, i) * z(i), 1, u) - sum_of(
                    lambda i: W(v, i) * y(i), 1, u
                )

            grows = A.induction(lambda u: abs(drift(u)) <= u * 2**s * before, 0, v - 1, by=term)
            off = abs(fed(z, v) - fed(y, v))
            wide = A.have(off <= 2**s * 2**s * before, grows(v - 1), A.have(v - 1 <= 2**s))
            A.have(off <= 1, wide, small(k - 1), A.have(equal(2**s * 2**s * 2 ** (-2 * s), 1)))
            spread = A.have(
                2**s * off <= 2 ** (3 * s) * before,
                wide,
                A.have(
                    equal((2**s) ** 3, 2 ** (3 * s)),
                    A.law("exp of a sum")(2 * s * ln(2), s * ln(2)),
                ),
            )
            new = A.have(
                abs(z(v) - y(v)) <= eps(k),
                exact(v),
                replaced(v),
                close(v, fed(z, v)),
                lipschitz(v, fed(z, v)),
                spread,
                rule(k),
            )
        return new, A.have(before <= eps(k), rule(k))

    errors = A.induction(
        lambda k, v: (*between(v, 1, k), abs(z(v) - y(v)) <= eps(k)),
        0,
        s,
        by=next_vertex,
        cases=lambda k, v: [v > k - 1],
    )
    with A.each("v", 1, s) as v:
        theorem = A.have(abs(z(v) - y(v)) <= 2 ** (-2 * s), errors(s, v), small(s))
    yield step("the error of every vertex", A.conclude(theorem))
    yield prose(
        "That the blocks exist on the domains in question, which needs the repair on the number of "
        "inputs, and the size, depth and Lipschitz-bound of the circuit made from them."
    )
