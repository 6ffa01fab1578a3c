#!/usr/bin/env python3
"""Runs on a GPU the CUDA side of the kernels that `sweep.py --keep FOLDER` compared.

Each must give the results that its MSL side gave in kerf-run. It needs only NVIDIA's driver.
"""

import argparse
import ctypes
import json
import re
import struct
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sweep_inputs import Json, comparable, numbers

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "test" / "tools"))
from differential import differences

FORMATS = dict(bool="?", float16="e", float32="f", float64="d", int8="b", int16="h", int32="i")
FORMATS |= dict(int64="q", uint8="B", uint16="H", uint32="I", uint64="Q")
# From the driver's interface: formats of channels, kinds of memory, and flags.
CHANNELS = {"f": 0x20, "i": 0x0A, "I": 0x03}
HOST, ARRAY = 1, 3
SURFACE_ACCESS, READ_AS_INTEGER, CLAMP = 2, 1, 1
# The exit status for a case that this script cannot set up.
UNSUPPORTED = 3


class Unsupported(Exception):
    pass


class Layouts:
    """Turns values into the bytes of the types that a manifest describes, and back."""

    def __init__(self, structs: Json) -> None:
        self.structs = {record["name"]: record for record in structs}

    def parts(self, shape: Json, like: Json) -> list[tuple[Json, Json, int]]:
        """The key, type and offset of each part of a value."""
        if shape["kind"] == "struct":
            fields = self.structs[shape["name"]]["fields"]
            if any(field["name"].rstrip("_") not in like for field in fields[:1]):
                raise Unsupported("a renamed member")
            return [(f["name"], f["type"], f["offset"]) for f in fields if f["name"] in like]
        element = shape["element"]
        if shape["kind"] == "matrix":
            size = shape["size"] // shape["columns"]
            element = {"kind": "vector", "element": element, "size": size}
        if "size" not in element:
            raise Unsupported("a handle in memory")
        return [(index, element, index * element["size"]) for index in range(len(like))]

    def pack(self, shape: Json, value: Json, into: bytearray, at: int = 0) -> None:
        kind = shape["kind"]
        into.extend(bytes(max(0, at + shape.get("size", 0) - len(into))))
        if kind == "atomic":
            self.pack(shape["element"], value, into, at)
        elif kind == "bfloat16":
            into[at : at + 2] = struct.pack("f", value)[2:]
        elif kind in FORMATS:
            struct.pack_into(FORMATS[kind], into, at, value)
        elif kind in ("struct", "vector", "array", "matrix"):
            for key, part, offset in self.parts(shape, value):
                self.pack(part, value[key], into, at + offset)
        else:
            raise Unsupported(f"a {kind} in memory")

    def unpack(self, shape: Json, like: Json, data: bytes, at: int = 0) -> Json:
        kind = shape["kind"]
        if kind == "atomic":
            return self.unpack(shape["element"], like, data, at)
        if kind == "bfloat16":
            return struct.unpack("f", b"\0\0" + data[at : at + 2])[0]
        if kind in FORMATS:
            return struct.unpack_from(FORMATS[kind], data, at)[0]
        found = {
            key: self.unpack(part, like[key], data, at + offset)
            for key, part, offset in self.parts(shape, like)
        }
        return found if kind == "struct" else list(found.values())

    def bytes_of(self, shape: Json, value: Json) -> bytes:
        data = bytearray()
        self.pack(shape, value, data)
        return bytes(data)


class Launch:
    def __init__(self, case: Json, ptx: bytes) -> None:
        self.case, self.ptx, self.layouts = case, ptx, Layouts(case["structs"])
        self.driver = ctypes.CDLL("libcuda.so.1")
        # How to fetch each result.
        self.readers: dict[str, Callable[[], Json]] = {}
        self.call("cuInit", 0)
        self.call("cuCtxSetCurrent", self.make("cuDevicePrimaryCtxRetain", 0))
        self.module = self.make("cuModuleLoadData", ptx)

    def call(self, name: str, *arguments: object) -> None:
        passed = [ctypes.c_uint64(each) if isinstance(each, int) else each for each in arguments]
        if status := getattr(self.driver, name)(*passed):
            sys.exit(f"{name} failed with {status}")

    def make(self, name: str, *arguments: object) -> int:
        handle = ctypes.c_uint64()
        self.call(name, ctypes.byref(handle), *arguments)
        return handle.value

    def symbol(self, declaration: str, name: str) -> bytes:
        mangled = rf"(?:_Z\w*?{len(name)}{re.escape(name)}\w*|{re.escape(name)})"
        found = set(re.findall(rf"{declaration} ({mangled})\b".encode(), self.ptx))
        if len(found) != 1:
            raise Unsupported("no one symbol of that name")
        return bytes(found.pop())

    def upload(self, name: str, shape: Json, value: Json, address: int = 0) -> bytes:
        data = self.layouts.bytes_of(shape, value)
        address = address or self.make("cuMemAlloc_v2", len(data))
        self.call("cuMemcpyHtoD_v2", address, data, len(data))

        def read() -> Json:
            copy = ctypes.create_string_buffer(len(data))
            self.call("cuMemcpyDtoH_v2", copy, address, len(data))
            return self.layouts.unpack(shape, value, copy.raw)

        self.readers[name] = read
        return struct.pack("Q", address)

    def texture(self, name: str, shape: Json, value: Json) -> bytes:
        if shape["kind"] != "texture" or shape["shape"] not in ("texture2d", "texture3d"):
            raise Unsupported("this kind of texture")
        width, height, depth = [*map(int, value["size"].split("x")), 0][:3]
        element = shape["element"]["kind"]
        code = "f" if "float" in element else "I" if element.startswith("u") else "i"
        layout = f"{4 * len(value['texels'])}{code}"
        host = ctypes.create_string_buffer(struct.pack(layout, *numbers(value["texels"])))
        described = struct.pack("3Q3I", width, height, depth, CHANNELS[code], 4, SURFACE_ACCESS)
        array = self.make("cuArray3DCreate_v2", described)
        side, row = "4QI4x6Q", 16 * width
        in_host = struct.pack(side, 0, 0, 0, 0, HOST, ctypes.addressof(host), 0, 0, 0, row, height)
        in_array = struct.pack(side, 0, 0, 0, 0, ARRAY, 0, 0, array, 0, 0, 0)
        extent = struct.pack("3Q", row, height, depth or 1)
        self.call("cuMemcpy3D_v2", in_host + in_array + extent)

        def read() -> Json:
            self.call("cuMemcpy3D_v2", in_array + in_host + extent)
            return [list(texel) for texel in struct.iter_unpack(f"4{code}", host.raw[:-1])]

        self.readers[name] = read
        resource = struct.pack("QQ128x", 0, array)
        sampling = struct.pack("5I84x", CLAMP, CLAMP, CLAMP, 0, READ_AS_INTEGER)
        sampled = self.make("cuTexObjectCreate", resource, sampling, None)
        surface = self.make("cuSurfObjectCreate", resource)
        return struct.pack("2Q4I", sampled, surface, width, height, depth or 1, 0)

    def argument(self, described: Json) -> bytes:
        name, kind, shape = described["name"], described["kind"], described["type"]
        if kind == "threads":
            return struct.pack("3I", *self.case["block"])
        name = name if name in self.case["given"] else name.removesuffix("_")
        value = self.case["given"].get(name)
        if value is None or kind not in ("buffer", "value", "texture"):
            raise Unsupported(f"a {kind} argument")
        if kind == "texture" and self.case["is_translation"]:
            return self.texture(name, shape, value)
        if kind == "texture":
            raise Unsupported("a texture object")
        if kind == "buffer":
            values = value if isinstance(value, list) else [value]
            return self.upload(name, {"kind": "array", "element": shape}, values)
        # What MSL reads through a reference may be a buffer of one.
        lone = isinstance(value, list) and len(value) == 1 and shape["kind"] != "array"
        return self.layouts.bytes_of(shape, value[0] if lone else value)

    def run(self) -> Json:
        kernel = self.case["kernel"]
        for each in kernel["globals"]:
            if "defined_flag" in each or each["name"] not in self.case["given"]:
                raise Unsupported("an optional or renamed variable")
            symbol = self.symbol(r"\.(?:const|global) \.align \d+ \.\w+", each["name"])
            address = self.make("cuModuleGetGlobal_v2", None, self.module, symbol)
            self.upload(each["name"], each["type"], self.case["given"][each["name"]], address)
        name = kernel["entry"].partition("<")[0].rpartition("::")[2]
        function = self.make("cuModuleGetFunction", self.module, self.symbol(r"\.entry", name))
        held = [ctypes.create_string_buffer(self.argument(each)) for each in kernel["arguments"]]
        pointers = (ctypes.c_void_p * len(held))(*map(ctypes.addressof, held))
        block, shared = self.case["block"], self.case["shared"]
        self.call("cuLaunchKernel", function, 1, 1, 1, *block, shared, None, pointers, None)
        self.call("cuCtxSynchronize")
        return {name: read() for name, read in self.readers.items()}


def run_case(path: Path) -> int:
    case = json.loads(path.read_text())
    try:
        actual = Launch(case, path.with_name(case["ptx"]).read_bytes()).run()
    except Unsupported as why:
        print(why)
        return UNSUPPORTED
    # kerf-run prints what JSON has no number for as text.
    text = json.dumps(actual)
    for number, word in [("NaN", "nan"), ("-Infinity", "-inf"), ("Infinity", "inf")]:
        text = re.sub(rf'(?<!"){number}(?!")', f'"{word}"', text)
    expected = {name: each for name, each in case["expected"].items() if name in actual}
    # A variable of CUDA is a buffer of one in MSL.
    for each in case["kernel"]["globals"]:
        if each["name"] in expected and not isinstance(actual[each["name"]], list):
            expected[each["name"]] = expected[each["name"]][0]
    if not expected:
        print("no result to compare")
        return UNSUPPORTED
    found = differences(comparable(expected), comparable(json.loads(text)), case["tolerance"], "")
    if first := next(found, ""):
        print(first)
    return bool(first)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, metavar="FOLDER", help="or one case in it")
    parser.add_argument("--jobs", type=int, default=8)
    options = parser.parse_args()
    if options.path.is_file():
        return run_case(options.path)

    # A fault spoils the process that it happens in, so each case has its own.
    def outcome(path: Path) -> str:
        command = [sys.executable, __file__, str(path)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
        except subprocess.TimeoutExpired:
            done = subprocess.CompletedProcess(command, 1, "", "no end after 300 s")
        said = (done.stdout + done.stderr).strip().rpartition("\n")[2]
        if done.returncode == UNSUPPORTED:
            return f"not run: {said}"
        if done.returncode != 0:
            print(f"{json.loads(path.read_text())['name']}: {said}", flush=True)
        return "differ" if done.returncode else "agree"

    with ThreadPoolExecutor(options.jobs) as pool:
        counts = Counter(pool.map(outcome, sorted(options.path.rglob("*.case"))))
    for name, count in counts.most_common():
        print(f"{count:6} {name}")
    return counts["differ"] > 0


if __name__ == "__main__":
    sys.exit(main())
