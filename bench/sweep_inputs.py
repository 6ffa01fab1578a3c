"""Makes up arguments and a launch for a kernel, from its manifest."""

import random
import re
from dataclasses import dataclass
from typing import Any

Json = Any
# The extent of a texture on each axis, and of a table of rows.
SIDE = 8
DEEPEST = 2


def numbers(value: Json) -> list[Json]:
    if isinstance(value, dict):
        value = list(value.values())
    return [n for part in value for n in numbers(part)] if isinstance(value, list) else [value]


def looks_undefined(results: Json) -> bool:
    """Whether they may come from what kerf-run puts in unset memory and absent lanes."""
    return any(
        number == "nan" or (isinstance(number, int) and abs(number) > 1 << 28)
        for number in numbers(results)
    )


def comparable(value: Json) -> Json:
    """Without samplers, which each language lays out in its own way. A float too large to have a
    fraction prints like an integer, so it is made a float again."""
    if isinstance(value, dict) and {"normalized", "linear"} <= value.keys():
        return None
    if isinstance(value, dict):
        return {name: comparable(part) for name, part in value.items()}
    if isinstance(value, list):
        inexact = any(isinstance(part, float) for part in value)
        return [
            float(part) if inexact and type(part) is int else comparable(part) for part in value
        ]
    return value


@dataclass(frozen=True)
class Attempt:
    """The numbers in a buffer, the range of the kernel's sizes, and the most threads on an axis."""

    length: int
    least: int
    most: int
    threads: int


# Sizes that differ tell the arguments apart. Equal ones satisfy more kernels.
ATTEMPTS = [
    Attempt(640, 2, 4, 32),
    Attempt(4608, 32, 32, 32),
    Attempt(4608, 2, 4, 2),
    Attempt(4608, 1, 1, 1),
]


class Inputs:
    """Small values, so that sizes and indices stay within the buffers."""

    def __init__(self, manifest: Json, attempt: Attempt) -> None:
        self.structs = {record["name"]: record for record in manifest["structs"]}
        self.attempt = attempt
        self.random = random.Random(1)
        self.depth = 0

    def value(self, shape: Json, least: int, most: int) -> Json:
        kind = shape["kind"]
        if kind == "struct":
            record = self.structs[shape["name"]]
            fields = record["fields"][:1] if record["union"] else record["fields"]
            return {each["name"]: self.value(each["type"], least, most) for each in fields}
        if kind == "matrix":
            column = {"kind": "vector", "element": shape["element"], "count": shape["rows"]}
            return [self.value(column, least, most) for _ in range(shape["columns"])]
        if kind == "pointer":
            return self.pointee(shape["element"])
        if kind in ("vector", "array"):
            return [self.value(shape["element"], least, most) for _ in range(shape["count"])]
        if kind == "atomic":
            return self.value(shape["element"], least, most)
        if kind in ("texture", "sampler"):
            return self.handle(shape)
        if kind in ("void", "opaque"):
            return 1
        if kind == "bool":
            return self.random.random() < 0.5
        if "float" in kind:
            return self.random.randint(1, 24) / 8
        return self.random.randint(least, most)

    def setting(self, shape: Json) -> Json:
        return self.value(shape, self.attempt.least, self.attempt.most)

    def buffer(self, shape: Json, least: int) -> Json:
        width = max(1, len(numbers(self.value(shape, least, 4))))
        count = max(1, self.attempt.length // min(width, 8 if width <= 64 else width))
        count = min(count, max(1, 3 * self.attempt.length // width))
        return [self.value(shape, least, 4) for _ in range(count)]

    def pointee(self, shape: Json) -> Json:
        """What a pointer in a struct leads to. A chain of them ends in null."""
        if self.depth == DEEPEST:
            return None
        self.depth += 1
        value = self.record(shape) if shape["kind"] == "struct" else self.buffer(shape, 0)
        self.depth -= 1
        return value

    def record(self, shape: Json) -> Json:
        """A buffer of one struct, whose last member may stand for an array of any length."""
        value = self.setting(shape)
        fields = self.structs[shape["name"]]["fields"] if shape["kind"] == "struct" else []
        if fields and fields[-1]["type"]["kind"] == "array" and fields[-1]["type"]["count"] <= 1:
            value[fields[-1]["name"]] = self.buffer(fields[-1]["type"]["element"], 0)
        return [value]

    def handle(self, shape: Json) -> Json:
        if shape["kind"] == "sampler":
            return {}
        axes = next((int(c) for c in shape["shape"] if c.isdigit()), 2)
        axes += shape["shape"].endswith("array")
        channel = next(
            word for word in ("float", "uint", "int") if word in shape["element"]["kind"]
        )
        scale = 1 / 16 if channel == "float" else 1
        texels = [[self.random.randint(0, 16) * scale for _ in "rgba"] for _ in range(SIDE**axes)]
        return {"size": "x".join([str(SIDE)] * axes), "texels": texels, "channel": channel}

    def argument(self, described: Json) -> Json:
        kind, shape = described["kind"], described["type"]
        if kind == "rows":
            return [self.buffer(shape, 0)[: SIDE * SIDE] for _ in range(5 * SIDE)]
        if kind != "buffer":
            return self.setting(shape)
        if described.get("count") == 1:
            return self.record(shape)
        return self.buffer(shape, 0 if described["writable"] else 1)

    def of(self, kernel: Json) -> dict[str, Json]:
        given = {
            each["name"]: self.argument(each)
            for each in kernel["arguments"]
            if each["kind"] not in ("shared", "shared_offset", "threads")
        }
        return given | {each["name"]: self.setting(each["type"]) for each in kernel["globals"]}


def block_of(kernel: Json, attempt: Attempt, source: str) -> list[int]:
    """The block that the source states or uses, or else at most one warp."""
    launch = kernel["launch"]
    stated = [launch["block"], *(each["block"] for each in launch.get("source_launches", []))]
    has_rows = re.search(r"threadIdx\.y|[23]\s+\w+\s*\[\[\s*thread_position", source)
    warp = [8, 4, 1] if has_rows else [32, 1, 1]
    small = [min(extent, attempt.threads) for extent in warp]
    bound = [launch["max_threads"], 1, 1] if "max_threads" in launch else [None] * 3
    known = next((block for block in stated if block[0]), bound)
    return [extent or fallback for extent, fallback in zip(known, small, strict=True)]


def as_translated(kernel: Json, translated: Json) -> Json:
    """A CUDA kernel with what only its translation tells: which numbers are textures, and of what
    kind, and which variables are left for the host to set."""
    arguments = translated["arguments"]
    textures = {each["name"]: each for each in arguments if each["kind"] == "texture"}
    buffers = {each["global"]["name"] for each in arguments if "global" in each}
    described: Json = kernel | {
        "arguments": [textures.get(each["name"], each) for each in kernel["arguments"]],
        "globals": [each for each in kernel["globals"] if each["name"] in buffers],
    }
    return described
