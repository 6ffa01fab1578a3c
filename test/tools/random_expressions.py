"""Random expressions that are free of undefined behaviour, in CUDA or MSL.

Each expression carries bounds on its value, so that signed arithmetic never overflows. Floats stay
small multiples of a power of two, so that they are exact however the arithmetic is contracted.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Scalar:
    cuda: str
    msl: str
    bits: int
    signed: bool
    suffix: str = ""

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def high(self) -> int:
        return (1 << self.bits - self.signed) - 1


BOOL = Scalar("bool", "bool", 1, False)
CHAR = Scalar("signed char", "char", 8, True)
UCHAR = Scalar("unsigned char", "uchar", 8, False)
SHORT = Scalar("short", "short", 16, True)
USHORT = Scalar("unsigned short", "ushort", 16, False)
INT = Scalar("int", "int", 32, True)
UINT = Scalar("unsigned", "uint", 32, False, "u")
LONG = Scalar("long long", "long", 64, True, "l")
ULONG = Scalar("unsigned long long", "ulong", 64, False, "ul")
# As if it were an integer: a float variable holds a whole number of quarters within these bounds.
FLOAT = Scalar("float", "float", 11, True, "f")
INTEGERS = [BOOL, CHAR, UCHAR, SHORT, USHORT, INT, INT, INT, UINT, UINT, UINT, LONG, ULONG]

PRIMARY, UNARY, CONDITIONAL = 16, 14, 2
PRECEDENCE = {"*": 13, "/": 13, "%": 13, "+": 12, "-": 12, "<<": 11, ">>": 11}
PRECEDENCE |= dict.fromkeys(["<", "<=", ">", ">="], 10)
PRECEDENCE |= {"==": 9, "!=": 9, "&": 8, "^": 7, "|": 6, "&&": 5, "||": 4}


@dataclass(frozen=True)
class Expression:
    text: str
    type: Scalar
    low: int
    high: int
    precedence: int = PRIMARY
    fraction_bits: int = 0

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    def at(self, precedence: int) -> str:
        return self.text if self.precedence >= precedence else f"({self.text})"


def anything(text: str, type: Scalar, precedence: int = PRIMARY) -> Expression:
    """An expression that may have any value which a variable of its type may hold."""
    return Expression(text, type, type.low, type.high, precedence, 2 if type == FLOAT else 0)


def common_type(left: Scalar, right: Scalar) -> Scalar:
    if FLOAT in (left, right):
        return FLOAT
    return max(INT, left, right, key=lambda type: (type.bits, not type.signed))


def join(left: Expression, operator: str, right: Expression, type: Scalar) -> Expression:
    level = PRECEDENCE[operator]
    # Compilers refuse `a < b < c`.
    first = left.at(level + 1 if type == BOOL and level >= PRECEDENCE["=="] else level)
    return anything(f"{first} {operator} {right.at(level + 1)}", type, level)


# Makes an expression from the scope: a variable, a member, an element or a call.
Source = Callable[[int], Expression]


class Expressions:
    def __init__(self, chance: random.Random, metal: bool) -> None:
        self.chance = chance
        self.metal = metal
        self.sources: list[Source] = []

    def spell(self, type: Scalar) -> str:
        return type.msl if self.metal else type.cuda

    def literal(self, type: Scalar) -> Expression:
        if type == BOOL:
            return anything(self.chance.choice(["true", "false"]), BOOL)
        if type == FLOAT:
            quarters = self.chance.randrange(40)
            return Expression(f"{quarters / 4}f", FLOAT, 0, 10, fraction_bits=2)
        type = common_type(type, INT)
        value = self.chance.choice(
            [self.chance.randrange(9), self.chance.randrange(300), type.high]
        )
        digits = self.chance.choice([str, hex])(value)
        suffix = type.suffix if self.metal else type.suffix.replace("l", "ll")
        return Expression(digits + suffix, type, value, value)

    def cast(self, operand: Expression, type: Scalar) -> Expression:
        if operand.type == FLOAT and type not in (FLOAT, BOOL, INT, LONG):
            operand = self.cast(operand, INT)
        if type == FLOAT and operand.type != FLOAT:
            operand = self.small(operand)
        name = self.spell(type)
        forms = [(f"({name}){operand.at(UNARY)}", UNARY)]
        forms.append((f"static_cast<{name}>({operand.text})", PRIMARY))
        if " " not in name:
            forms.append((f"{name}({operand.text})", PRIMARY))
        text, precedence = self.chance.choice(forms)
        if type == FLOAT:
            return replace(operand, text=text, type=type, precedence=precedence)
        if type.low <= operand.low and operand.high <= type.high:
            return Expression(text, type, operand.low, operand.high, precedence)
        return anything(text, type, precedence)

    def small(self, operand: Expression) -> Expression:
        """Within what a float variable may hold."""
        if operand.magnitude <= FLOAT.high and operand.fraction_bits <= 2:
            return operand
        if operand.type != FLOAT:
            return self.cast(operand, self.chance.choice([CHAR, UCHAR]))
        f = "" if self.metal else "f"
        text = f"floor{f}(fmin{f}(fmax{f}({operand.text}, -500.0f), 500.0f))"
        return Expression(text, FLOAT, -500, 500)

    def masked(self, operand: Expression, mask: int) -> Expression:
        limit = Expression(str(mask), INT, mask, mask)
        masked = join(operand, "&", limit, common_type(operand.type, INT))
        return replace(masked, low=0, high=mask)

    def storable(self, type: Scalar, depth: int) -> Expression:
        """Something that converts to `type` by itself."""
        value = self.any(depth) if type in (FLOAT, BOOL, INT) else self.integer(depth)
        return self.small(value) if type == FLOAT else value

    def integer(self, depth: int) -> Expression:
        value = self.any(depth)
        return self.cast(value, self.chance.choice(INTEGERS)) if value.type == FLOAT else value

    def index(self, size: int, depth: int) -> str:
        """For a size that is a power of two."""
        if depth <= 0 or self.chance.random() < 0.3:
            return str(self.chance.randrange(size))
        return self.masked(self.integer(depth - 1), size - 1).text

    def arithmetic(self, depth: int) -> Expression:
        left, right = self.any(depth), self.any(depth)
        operator = self.chance.choice("+-*")
        type = common_type(left.type, right.type)
        if type.signed and (type == FLOAT or left.magnitude * right.magnitude >= 1 << 30):
            left, right = self.small(left), self.small(right)
        elif type.signed and left.magnitude + right.magnitude >= 1 << 30:
            left, right = self.small(left), self.small(right)
        type = common_type(left.type, right.type)
        result = join(left, operator, right, type)
        if not type.signed:
            return result
        if operator == "*":
            bound = left.magnitude * right.magnitude
            bits = left.fraction_bits + right.fraction_bits
        else:
            bound = left.magnitude + right.magnitude
            bits = max(left.fraction_bits, right.fraction_bits)
        result = replace(result, low=-bound, high=bound, fraction_bits=bits)
        # A product of two floats may be too long to be exact, so it is not left to be fused.
        return self.small(result) if type == FLOAT and bound << bits >= 1 << 22 else result

    def division(self, depth: int) -> Expression:
        left, operator = self.integer(depth), self.chance.choice("/%")
        if self.metal and operator == "%" and left.low < 0:
            left = self.cast(left, UINT)
        divisor = self.masked(self.integer(depth), 15)
        right = join(divisor, "+", Expression("1", INT, 1, 1), divisor.type)
        return join(left, operator, right, common_type(left.type, right.type))

    def shift(self, depth: int) -> Expression:
        left, operator = self.integer(depth), self.chance.choice(["<<", ">>"])
        if operator == "<<" and left.type not in (UINT, ULONG):
            left = self.cast(left, self.chance.choice([UINT, ULONG]))
        count = self.masked(self.integer(depth), 31)
        return join(left, operator, count, common_type(left.type, INT))

    def bitwise(self, depth: int) -> Expression:
        left, right = self.integer(depth), self.integer(depth)
        return join(left, self.chance.choice("&|^"), right, common_type(left.type, right.type))

    def condition(self, depth: int) -> Expression:
        operator = self.chance.choice(["<", "<=", ">", ">=", "==", "!=", "&&", "||"])
        return join(self.any(depth), operator, self.any(depth), BOOL)

    def unary(self, depth: int) -> Expression:
        operator = self.chance.choice("-~!+")
        operand = self.integer(depth) if operator == "~" else self.any(depth)
        type = common_type(operand.type, INT)
        if operator == "-" and type.signed:
            operand = self.small(operand)
        space = " " if operand.at(UNARY).startswith(operator) else ""
        text = f"{operator}{space}{operand.at(UNARY)}"
        if operator == "!":
            return anything(text, BOOL, UNARY)
        type = common_type(operand.type, INT)
        if not type.signed or operator == "~":
            return anything(text, type, UNARY)
        bound = operand.magnitude
        return Expression(
            text,
            type,
            -bound,
            min(bound, type.high) if type != FLOAT else bound,
            UNARY,
            operand.fraction_bits,
        )

    def choice(self, depth: int) -> Expression:
        yes, no = self.any(depth), self.any(depth)
        if FLOAT in (yes.type, no.type):
            yes, no = self.small(yes), self.small(no)
        type = yes.type if yes.type == no.type else common_type(yes.type, no.type)
        test = self.condition(depth).at(CONDITIONAL + 1)
        return anything(f"{test} ? {yes.text} : {no.at(CONDITIONAL)}", type, CONDITIONAL)

    def builtin(self, depth: int) -> Expression:
        def argument(type: Scalar) -> str:
            return self.cast(self.small(self.any(depth)), type).text

        f = "" if self.metal else "f"
        name = self.chance.choice(["min", "max", "abs", "rounding", "bits"])
        if name == "rounding":
            name = self.chance.choice(["floor", "ceil", "trunc", "round", "rint", "fabs"])
            return Expression(f"{name}{f}({argument(FLOAT)})", FLOAT, -1024, 1024, fraction_bits=2)
        if name == "bits":
            names = ["popcount", "clz", "reverse_bits"] if self.metal else ["__popc", "__brev"]
            name = self.chance.choice(names)
            operand = self.cast(self.integer(depth), UINT).text
            return anything(f"{name}({operand})", INT if name == "__popc" else UINT)
        if name == "abs":
            return Expression(f"abs({argument(INT)})", INT, 0, 1024)
        type = self.chance.choice([INT, UINT, FLOAT])
        return anything(f"{name}({argument(type)}, {argument(type)})", type)

    def any(self, depth: int) -> Expression:
        if depth <= 0 or self.chance.random() < 0.15:
            if self.sources and self.chance.random() < 0.8:
                return self.chance.choice(self.sources)(depth)
            return self.literal(self.chance.choice([*INTEGERS, FLOAT]))
        makers: list[Source] = [self.arithmetic, self.arithmetic, self.arithmetic]
        makers += [self.bitwise, self.condition, self.unary]
        makers += [self.division, self.shift, self.choice, self.builtin]
        makers.append(lambda d: self.cast(self.any(d), self.chance.choice([*INTEGERS, FLOAT])))
        made = self.chance.choice(makers)(depth - 1)
        if self.chance.random() < 0.05:
            return replace(made, text=f"({made.text})", precedence=PRIMARY)
        return made
