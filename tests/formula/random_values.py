"""Random Fortran expressions, each written once for host arrays and once for the device.

The data are small multiples of a quarter, so that much arithmetic is exact. A value knows a bound on its size and on
its rounding error. An operation that jumps, such as a comparison, takes only exact operands.
"""

import random
from dataclasses import dataclass, replace
from math import prod

TYPES = {"r4": "real(4)", "r8": "real(8)", "c4": "complex(4)", "c8": "complex(8)", "i4": "integer", "l4": "logical"}
NUMBERS = ["r4", "r8", "c4", "c8", "i4"]
SIDES = {1: 4096, 2: 64, 3: 16, 4: 8, 5: 5, 6: 4}  # of the view of each rank, all of one buffer
EPSILON = {"4": 2.0**-23, "8": 2.0**-52}
# Each has a slope below 3 and a size below 3 where its argument is at most a half in size.
NEAR_ZERO = [
    "exp",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "asin",
    "acos",
    "atan",
    "asinh",
    "atanh",
    "erf",
    "erfc",
]
FOR_COMPLEX = NEAR_ZERO[:7]


@dataclass(frozen=True)
class Value:
    host: str
    device: str
    type: str
    size: float = 1
    error: float = 0
    bits: int = 0  # after the point, if it is exact


def fits(shape):
    return len(shape) in SIDES and max(shape) <= SIDES[len(shape)]


def promoted(a, b):
    if "i4" in (a, b):
        return b if a == "i4" else a
    return ("c" if "c" in (a[0], b[0]) else "r") + max(a[1], b[1])


def made(text, operands, kind, size=1, error=0, bits=0, roundings=1):
    """A `bits` of None says that the result is rounded."""
    if kind[0] in "rc" and (error or bits is None or size * 2**bits >= 2**22):
        error += roundings * size * EPSILON[kind[1]]
    host, device = (text.format(*(getattr(item, side) for item in operands)) for side in ("host", "device"))
    return Value(host, device, kind, size, error, bits or 0)


def like(text, value, *others):
    """For an operation that only moves values about."""
    same_type = [item for item in (value, *others) if item.type == value.type]
    bounds = {name: max(getattr(item, name) for item in same_type) for name in ("size", "error", "bits")}
    return replace(made(text, [value, *others], value.type), **bounds)


class Values:
    """`setup` collects the declarations and statements that make one statement's device objects."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.declarations, self.setup = [], []

    def shape(self, rank=None):
        rank = rank or self.random.choice([1, 1, 1, 2, 2, 2, 3, 3, 4, 5])
        most = SIDES[rank] if self.random.random() < 0.25 else 4
        return [0 if self.random.random() < 0.02 else self.random.randint(1, most) for _ in range(rank)]

    def section(self, kind, shape):
        """The name of a view, without its first letter, and subscripts that give the shape."""
        extents = list(shape)
        if fits([*shape, 1]) and self.random.random() < 0.2:
            extents.insert(self.random.randint(0, len(shape)), None)
        side, subscripts = SIDES[len(extents)], []
        for extent in extents:
            step = self.random.choice([s for s in (1, 1, 1, 2, 3, -1, -2) if ((extent or 1) - 1) * abs(s) < side])
            span = ((extent or 1) - 1) * abs(step)
            low = self.random.randint(1, min(side - span, 3))
            first, last = (low, low + span) if step > 0 else (low + span, low)
            subscripts.append(str(low) if extent is None else f"{first}:{last}:{step}" if extent else "2:1")
        return f"_{kind}_{len(extents)}({', '.join(subscripts)})"

    def new_object(self, kind, rank, value):
        name = f"object_{len(self.declarations)}"
        noun = ["scalar", "vector", "matrix", "array3", "array4"][rank]
        self.declarations.append(f"type(device_{noun}_{kind}) :: {name}")
        self.setup += [f"{name} = {value}"] if value else []
        return name

    def leaf(self, kind, shape, wild):
        source = "xx" if wild and kind == "r8" and self.random.random() < 0.15 else kind
        view = self.section(source, shape)
        is_object = kind != "l4" and len(shape) <= 4 and self.random.random() < 0.35
        device = self.new_object(kind, len(shape), f"s{view}") if is_object else f"(.dev.d{view})"
        return Value(f"s{view}", device, kind, 4, 0, 0 if kind == "i4" else 2)

    def literal(self, kind):
        number = self.random.randint(-8, 8)
        text = {
            "r": f"({number / 4}_{kind[1]})",
            "c": f"({number / 4}_{kind[1]}, 0.5_{kind[1]})",
            "i": f"({number // 2})",
            "l": ".true.",
        }
        return Value(text[kind[0]], text[kind[0]], kind, 4, 0, 0 if kind == "i4" else 2)

    def scalar(self, kind, depth, exact):
        value, way = self.literal(kind), self.random.random()
        if kind == "l4" or way < 0.55:
            return value
        if way < 0.7:
            return replace(value, device=self.new_object(kind, 0, value.host))
        if way < 0.8:
            element = f"_{kind}_1({self.random.randint(1, 9)})"
            return replace(value, host=f"s{element}", device=f"device_value(d{element})")
        return self.reduction(kind, None, depth - 1, exact, False)

    def array(self, kind, shape, depth, exact=False, wild=False):
        """With `wild`, it may hold NaN and infinity."""
        ways = [self.rearranged, self.merged, self.reduction]
        if kind == "l4":
            ways += [self.comparison, self.comparison, self.logic]
        else:
            ways += [self.arithmetic] * 4 + [self.jumping, self.converted, self.product]
            ways += [self.smooth] * 3 if not exact and kind != "i4" else []
        while depth > 0 and self.random.random() < 0.9:
            mark = len(self.declarations), len(self.setup)
            value = self.random.choice(ways)(kind, shape, depth - 1, exact, wild)
            if value and value.size < 1e6 and not (exact and value.error):
                return value
            del self.declarations[mark[0] :], self.setup[mark[1] :]
        return self.leaf(kind, shape, wild)

    def pair(self, kinds, shape, depth, exact, wild=False):
        """At least one of the two is an array."""
        scalar = self.random.choice([0, 1, None, None, None])
        return [
            self.scalar(kind, depth, exact) if i == scalar else self.array(kind, shape, depth, exact, wild)
            for i, kind in enumerate(kinds)
        ]

    def kinds_that_give(self, kind):
        return self.random.choice([(a, b) for a in NUMBERS for b in NUMBERS if promoted(a, b) == kind])

    def arithmetic(self, kind, shape, depth, exact, wild):
        a, b = self.pair(self.kinds_that_give(kind), shape, depth, exact, wild and kind[0] == "r")
        sign = self.random.choice("+-*")
        if sign != "*":
            return made(f"({{}} {sign} {{}})", [a, b], kind, a.size + b.size, a.error + b.error, max(a.bits, b.bits))
        error = a.error * (b.size + b.error) + b.error * a.size
        return made("({}*{})", [a, b], kind, a.size * b.size, error, a.bits + b.bits, 3)

    def smooth(self, kind, shape, depth, exact, wild):
        a, b = self.pair([kind, kind], shape, depth, False)
        x = self.array(kind, shape, depth)
        small, large = f"{{}}/{2 * int(x.size) + 2}", "abs({}) + 2"
        unary = [f"{name}({small})" for name in (NEAR_ZERO if kind[0] == "r" else FOR_COMPLEX)]
        unary += [f"{name}({small} + 2)" for name in ["sqrt", "log", *["log10", "acosh"] * (kind[0] == "r")]]
        unary += [f"({small} + 2)**({power})" for power in ("-2", "3", "0", "0.5")]
        if self.random.random() < 0.7:
            return made(f"({self.random.choice(unary)})", [x], kind, 20, 20 * x.error, None, 8)
        binary = [f"{{}}/({large})"] + [f"atan2({{}}, {large})", "hypot({}, {})"] * (kind[0] == "r")
        size = a.size + b.size + 2
        return made(f"({self.random.choice(binary)})", [a, b], kind, size, size * (a.error + b.error), None, 8)

    def jumping(self, kind, shape, depth, exact, wild):
        if kind[0] == "c":
            return like(self.random.choice(["conjg({})", "(-{})", "(+{})"]), self.array(kind, shape, depth, exact))
        a, b = self.pair([kind, kind], shape, depth, True)
        if a.error or b.error:
            return None
        forms = ["min({}, {})", "max({}, {})", "max({0}, {1}, -{0})", "mod({}, abs({}) + 1)", "modulo({}, abs({}) + 1)"]
        forms += ["modulo({}, -abs({}) - 1)", "(abs({}) - {})"]
        forms += (
            ["sign({}, {})", "({}/(abs({}) + 1))"]
            if kind == "i4"
            else [f"sign({{}}, {{}} + 2.0_{kind[1]}**(-12))"] * (b.bits < 12)
        )
        return made(self.random.choice(forms), [a, b], kind, a.size + b.size + 1, 0, max(a.bits, b.bits))

    def converted(self, kind, shape, depth, exact, wild):
        if self.random.random() < 0.2:
            a = self.array(kind, shape, depth, exact)
            return made("({}**2)", [a], kind, a.size**2, a.error * (2 * a.size + a.error), 2 * a.bits, 3)
        if kind == "i4" and len(shape) == 1 and self.random.random() < 0.5:
            return Value(f"counting({shape[0]})", f"device_indices({shape[0]})", kind, shape[0] + 1)
        if kind == "i4":
            a = self.array(self.random.choice(["r4", "r8"]), shape, depth, True)
            return made(self.random.choice(["floor({})", "nint({})", "int({})"]), [a], kind, a.size + 1)
        if kind[0] == "c" and self.random.random() < 0.6:
            a, b = self.pair(self.random.choices(["r4", "r8", "i4"], k=2), shape, depth, exact)
            text = "cmplx({}, {})" if kind == "c4" else "cmplx({}, {}, 8)"
            return made(text, [a, b], kind, a.size + b.size, a.error + b.error, max(a.bits, b.bits))
        a = self.array(self.random.choice(NUMBERS), shape, depth, exact)
        forms = [f"cmplx({{}}, kind={kind[1]})"] if kind[0] == "c" else [f"real({{}}, {kind[1]})"]
        forms += ["dble({})"] * (kind == "r8") + ["real({})"] * (kind == "r4" and a.type != "c8")
        if kind[0] == "r" and a.type == f"c{kind[1]}":
            forms += ["real({})", "aimag({})"]
            if not exact and self.random.random() < 0.5:
                return made(
                    self.random.choice(["abs({})", "(abs({})**2)"]),
                    [a],
                    kind,
                    (a.size + 1) ** 2,
                    a.error * (2 * a.size + 2),
                    None,
                    6,
                )
        return made(self.random.choice(forms), [a], kind, a.size, a.error, a.bits)

    def comparison(self, kind, shape, depth, exact, wild):
        kinds = self.random.choices(NUMBERS, k=2)
        has_order = "c" not in (kinds[0][0], kinds[1][0])
        a, b = self.pair(kinds, shape, depth, True, has_order)
        sign = self.random.choice(["==", "/="] + ["<", "<=", ">", ">="] * 2 * has_order)
        return None if a.error or b.error else made(f"({{}} {sign} {{}})", [a, b], kind)

    def logic(self, kind, shape, depth, exact, wild):
        word = self.random.choice([".and.", ".or.", ".eqv.", ".neqv.", ".and. .not."])
        return made(f"({{}} {word} {{}})", self.pair([kind, kind], shape, depth, True), kind)

    def merged(self, kind, shape, depth, exact, wild):
        a, b = self.pair([kind, kind], shape, depth, exact, wild)
        # gfortran 12 takes the rank of a merge with a constant mask from the wrong argument.
        flag = f"s_l4_1({self.random.randint(1, 9)})"
        mask = Value(flag, flag, "l4") if self.random.random() < 0.1 else self.array("l4", shape, depth)
        return like("merge({}, {}, {})", a, b, mask)

    def rearranged(self, kind, shape, depth, exact, wild):
        axis, count = self.random.randrange(len(shape)), prod(shape)
        shift = self.random.randint(-6, 6)
        ways = [(f"cshift({{}}, {shift}, {axis + 1})", shape), (f"eoshift({{}}, {shift}, dim={axis + 1})", shape)]
        ways += [(f"eoshift({{}}, {shift}, {self.literal(kind).host}, {axis + 1})", shape)]
        ways += [(f"spread({{}}, {axis + 1}, {shape[axis]})", shape[:axis] + shape[axis + 1 :])] * 2 * (len(shape) > 1)
        ways += [("transpose({})", shape[::-1])] * 2 * (len(shape) == 2)
        ways += [(f"reshape({{}}, {shape})", other) for other in ([count], [count + 2], shape[::-1]) if count]
        ways += [("device_diagonal({})", [count, count + 1]), ("gather", [7])] * (len(shape) == 1 and kind == "r8")
        text, inner = self.random.choice([way for way in ways if fits(way[1])])
        a = self.array(kind, inner, depth, exact, wild)
        if text == "gather":
            return like("device_gather({}, modulo({}, 7) + 1)", a, self.array("i4", shape, depth))
        return like(text, replace(a, size=max(a.size, 4), bits=max(a.bits, 2 * (kind != "i4"))))

    def reduction(self, kind, shape, depth, exact, wild):
        """A `shape` of None asks for a full one."""
        inner, dim = self.shape(self.random.randint(1, 3)), ""
        length = prod(inner)
        if shape is not None:
            axis = self.random.randint(0, len(shape))
            length = self.shape(min(len(shape) + 1, 5))[0]
            inner, dim = [*shape[:axis], length, *shape[axis:]], f", dim={axis + 1}"
        if not fits(inner):
            return None
        if kind == "l4" or (kind == "i4" and self.random.random() < 0.3):
            name = self.random.choice(["any", "all"]) if kind == "l4" else "count"
            return made(f"{name}({{}}{dim})", [self.array("l4", inner, depth)], kind, length + 1)
        names = ["sum", "sum"] + ["maxval", "minval"] * (kind[0] != "c" and length > 0) + ["product"] * (length <= 3)
        names += ["norm2"] * (kind[0] == "r" and not exact) + ["maxloc", "minloc"] * (kind == "i4" and bool(dim))
        name = self.random.choice(names)
        source = self.random.choice(["r4", "r8", "i4"]) if name.endswith("loc") else kind
        a = self.array(source, inner, depth, exact or name.endswith("loc"), wild and name == "sum")
        masks = [self.array("l4", inner, depth)] * (
            name != "norm2" and not name.endswith("val") and self.random.random() < 0.4
        )
        text = f"{name}({{}}{dim}{', mask={}' * len(masks)})"
        if name.endswith("val"):
            return like(text, a)
        if name.endswith("loc"):
            return made(text, [a, *masks], kind, length + 1)
        if name == "product":
            size = max(a.size + a.error, 1) ** 3
            return made(text, [a, *masks], kind, size, 3 * size * a.error, 3 * a.bits, 9)
        bits = None if name == "norm2" else a.bits
        return made(text, [a, *masks], kind, a.size * max(length, 1), a.error * length, bits, length + 2)

    def product(self, kind, shape, depth, exact, wild):
        k = self.shape(2)[0]
        if len(shape) > 2 or max(shape) > SIDES[2]:
            return None
        by_vector = [([shape[0], k], [k]), ([k], [k, shape[0]])]
        shapes = ([shape[0], k], [k, shape[1]]) if len(shape) == 2 else self.random.choice(by_vector)
        a, b = (self.array(each, extents, depth, exact) for each, extents in zip(self.kinds_that_give(kind), shapes))
        error = k * (a.error * (b.size + b.error) + b.error * a.size)
        # libgfortran's matmul crashes on some reversed sections, so the host's gets copies.
        a, b = (replace(item, host=f"({item.host})") for item in (a, b))
        return made("(matmul({}, {}))", [a, b], kind, max(k, 1) * a.size * b.size, error, a.bits + b.bits, k + 4)
