"""extreme.py KIND SIZE: prints a kernel that is extreme in one way."""

import sys

kind, n = sys.argv[1], int(sys.argv[2])


def kernel(body: str, before: str = "") -> str:
    return f"{before}\n__global__ void k(int* p, int x) {{\nint t = threadIdx.x;\n{body}\n}}"


def chain(first: str, link: str) -> str:
    return first + "\n" + "\n".join(link.format(i=i + 1, j=i) for i in range(n))


kinds = {
    "bytes": lambda: "/" * n,
    "parentheses": lambda: kernel(f"p[t] = {'(' * n}x{')' * n};"),
    "blocks": lambda: kernel("{" * n + "*p += 1;" + "}" * n),
    "sum": lambda: kernel("*p += x" + " + x" * n + ";"),
    "negations": lambda: kernel(f"p[t] = {'!' * n}x;"),
    "conditionals": lambda: kernel("p[t] = " + "x ? t : " * n + "0;"),
    "ifs": lambda: kernel("if (x)\n" * n + "*p += 1;"),
    "else-ifs": lambda: kernel(
        "".join(f"if (x == {i}) p[t] = {i}; else\n" for i in range(n)) + ";"
    ),
    "loops": lambda: kernel("for (int i = 0; i < x; ++i)\n" * n + "*p += 1;"),
    "statements": lambda: kernel("".join(f"p[t * {n} + {i}] = x;\n" for i in range(n))),
    "updates": lambda: kernel("".join(f"p[{i}] += x;\n" for i in range(n))),
    "pointers": lambda: kernel(f"int{'*' * n} q = nullptr;"),
    "templates": lambda: kernel(
        f"p[t] = f<{n}>();",
        "template <int N> __device__ int f() { return f<N - 1>(); }\n"
        "template <> __device__ int f<0>() { return 0; }",
    ),
    "calls": lambda: kernel(
        f"f{n}(p);",
        chain(
            "__device__ void f0(int* p) { *p += 1; }",
            "__device__ void f{i}(int* p) {{ f{j}(p); f{j}(p + 1); }}",
        ),
    ),
    "values": lambda: kernel(
        chain("int v0 = t;", "int v{i} = v{j} * v{j} + x;") + f"p[v{n}] += 1;"
    ),
    "structs": lambda: kernel(
        f"S{n} s = {{}}, copy = s;",
        chain("struct S0 { int* a; };", "struct S{i} {{ S{j} a, b; }};"),
    ),
    "macros": lambda: kernel(f"M{n}", chain("#define M0 ;", "#define M{i} M{j} M{j}")),
    "includes": lambda: "#include __FILE__",
}
print(kinds[kind]())
