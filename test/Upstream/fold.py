#!/usr/bin/env python3
"""Checks kerf's reading of arith on edge cases of one type, against MLIR's own constant folder."""

import argparse
import itertools
import json
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

INTEGER_OPS = """addi subi muli andi ori xori maxsi maxui minsi minui shli shrsi shrui divsi divui
    remsi remui ceildivsi ceildivui floordivsi"""
INTEGER_PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge"
FLOAT_OPS = "addf subf mulf divf maximumf minimumf maxnumf minnumf"
FLOAT_PREDICATES = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
FLOAT_FORMATS = {"f16": "e", "f32": "f"}


def run(*command: str | Path, given: str | None = None) -> str:
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def edge_cases(type_: str) -> list[int]:
    width = int(type_[1:])
    if type_ in FLOAT_FORMATS:
        numbers = (0, 1.5, -2.25, 1000, "inf", "-inf", "nan")
        packed = (struct.pack("<" + FLOAT_FORMATS[type_], float(number)) for number in numbers)
        return [int.from_bytes(bits, "little") for bits in packed]
    top = 1 << (width - 1)
    return sorted({number % (2 * top) for number in (0, 1, 7, -1, -3, top - 1, top)})


def integer_cases(type_: str) -> Iterator[tuple[str, str]]:
    """Each is an op on %a and %b, and its result type."""
    width = int(type_[1:])
    for op in INTEGER_OPS.split():
        divides = "div" in op or "rem" in op
        rhs = "%count" if op.startswith("sh") else "%divisor" if divides else "%b"
        if width > 1 or not divides:
            # The folder gives up on a rounded quotient of the lowest number.
            yield (
                f"arith.{op} {'%odd' if 'rdiv' in op or 'ldiv' in op else '%a'}, {rhs} : {type_}",
                type_,
            )
    for predicate in INTEGER_PREDICATES.split():
        yield f"arith.cmpi {predicate}, %a, %b : {type_}", "i1"
    for op in ("ctlz", "cttz", "ctpop"):
        yield f"math.{op} %a : {type_}", type_
    for other in (1, 8, 32, 64):
        for op in ("extsi", "extui") if other > width else ("trunci",) if other < width else ():
            yield f"arith.{op} %a : {type_} to i{other}", f"i{other}"
    for op in ("sitofp", "uitofp"):
        yield f"arith.{op} %a : {type_} to f32", "f32"


def float_cases(type_: str) -> Iterator[tuple[str, str]]:
    for op in FLOAT_OPS.split():
        yield f"arith.{op} %a, %b : {type_}", type_
    for predicate in FLOAT_PREDICATES.split():
        yield f"arith.cmpf {predicate}, %a, %b : {type_}", "i1"
    yield f"arith.negf %a : {type_}", type_


def body(type_: str, cases: list[tuple[str, str]]) -> Iterator[str]:
    """From the bits of the operands in %x and %y to those of result k in %rk, all as i64."""
    bits = "i" + type_[1:]
    narrowing = "bitcast" if bits == "i64" else "trunci"
    for name, source in (("a", "x"), ("b", "y")):
        yield f"%{name}_bits = arith.{narrowing} %{source} : i64 to {bits}"
        yield f"%{name} = arith.bitcast %{name}_bits : {bits} to {type_}"
    if type_ == bits:
        # No shift by the width, and no division by 0 or -1.
        yield f"%mask = arith.constant {int(type_[1:]) - 1} : {bits}"
        yield f"%count = arith.andi %b, %mask : {bits}"
        if bits != "i1":
            yield f"%one = arith.constant 1 : {bits}\n%three = arith.constant 3 : {bits}"
            yield f"%odd = arith.ori %a, %one : {bits}\n%scaled = arith.shli %b, %three : {bits}"
            yield f"%divisor = arith.ori %scaled, %three : {bits}"
    for k, (op, result) in enumerate(cases):
        yield f"%v{k} = {op}"
        value, whole = f"%v{k}", "i" + result[1:]
        if result != whole:
            # Which NaN comes out is not specified.
            yield f"%n{k} = arith.cmpf uno, {value}, {value} : {result}"
            yield f"%z{k} = arith.constant 77.0 : {result}"
            yield f"%s{k} = arith.select %n{k}, %z{k}, {value} : {result}"
            yield f"%b{k} = arith.bitcast %s{k} : {result} to {whole}"
            value = f"%b{k}"
        yield f"%r{k} = arith.{'bitcast' if whole == 'i64' else 'extui'} {value} : {whole} to i64"


def fold(text: str, count: int, pairs: list[tuple[int, ...]]) -> list[int]:
    types = ", ".join(["i64"] * count)
    results = ", ".join(f"%r{k}" for k in range(count))
    module = "".join(
        f"func.func @f{n}() -> ({types}) {{\n%x = arith.constant {x} : i64\n"
        f"%y = arith.constant {y} : i64\n{text}\nreturn {results} : {types}\n}}\n"
        for n, (x, y) in enumerate(pairs)
    )
    folded = run("mlir-opt", "--canonicalize", given=module)
    # MLIR names a constant after its value.
    return [
        int(name.removeprefix("%c").removesuffix("_i64"))
        for names in re.findall(r"return (.*) :", folded)
        for name in names.split(", ")
    ]


def kernel(text: str, count: int) -> str:
    row = f"memref<?x{count}xi64>"
    stores = "".join(
        f"%c{k} = arith.constant {k} : index\nmemref.store %r{k}, %out[%i, %c{k}] : {row}\n"
        for k in range(count)
    )
    return (
        "gpu.module @m {\n"
        f"gpu.func @k(%xs: memref<?xi64>, %ys: memref<?xi64>, %out: {row}) kernel {{\n"
        "%i = gpu.global_id x\n%x = memref.load %xs[%i] : memref<?xi64>\n"
        f"%y = memref.load %ys[%i] : memref<?xi64>\n{text}\n{stores}gpu.return\n}}\n}}\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("type")
    parser.add_argument("stem", type=Path, help="for the files that are generated")
    options = parser.parse_args()
    cases = list((float_cases if options.type in FLOAT_FORMATS else integer_cases)(options.type))
    signed = [(bits + 2**63) % 2**64 - 2**63 for bits in edge_cases(options.type)]
    pairs = list(itertools.product(signed, repeat=2))
    text = "\n".join(body(options.type, cases))
    expected = fold(text, len(cases), pairs)

    source = Path(f"{options.stem}.mlir")
    source.write_text(kernel(text, len(cases)))
    xs, ys = (list(side) for side in zip(*pairs, strict=True))
    arguments = ["--grid=1", f"--block={len(pairs)}", f"xs={xs}", f"ys={ys}"]
    problems = []
    for output in (source.with_suffix(".cu"), source.with_suffix(".metal")):
        run("kerf", source, "-o", output)
        actual = json.loads(run("kerf-run", output, *arguments, f"out=zeros:{len(expected)}"))[
            "out"
        ]
        problems += [
            f"{output.name}: {op} of {pair} is {found}, not {wanted}"
            for (pair, (op, _)), wanted, found in zip(
                itertools.product(pairs, cases), expected, actual, strict=True
            )
            if wanted != found
        ]
    if problems:
        sys.exit("\n".join(problems[:20]))


if __name__ == "__main__":
    main()
