"""Random kernels for random_races.py, put together from the idioms of real ones and their mistakes.

Between backquotes stand alternatives. The first is right, and each other one is a near miss, which
may or may not race. Words in capitals are spelt for each language.
"""

import json
import random
import re

BLOCKS, BLOCK = 2, 64
THREADS = BLOCKS * BLOCK

# `t` is the thread's number in block `g`, and `id` in the grid. `a` is in device memory and `s` is
# shared. `key` holds small numbers, `perm` a permutation, and `start` ascending offsets.
IDIOMS = {
    "pitch": "if (t `<|<=` width) a[g * `pitch|width|(pitch - 1)` + t] `+=|=` id;",
    "planes": "if (id < width) { a[id] += 1; a[id + `pitch|width|width - 1|8`] += 2; }",
    "window": "for (int k = 0; k < `2|3`; ++k) a[id * 2 + k] += k + 1;",
    "offsets": "for (int i = start[g] + t; i `<|<=` start[g + `1|2`]; i += `64|32`) a[i] += 1;",
    "distinct": "a[`perm[id]|perm[t]|perm[id] / 2|perm[id] + t|key[id]`] `+=|=` id;",
    "warp stride": "for (int r = `id / 32|warp`; r < 8; r += `4|2`)"
    " for (int c = lane; c < `70|72`; c += `32|16`) a[r * 70 + c] += c;",
    "vector": "((DEVICE int4 *)a)[id] = INT4(id, 1, 2, 3); sum += a[4 * id + `3|4`];",
    "vector rows": "if (2 * t < width) ((DEVICE int2 *)(a + g * `width|(width - 2)`))[t].x += 1;",
    "butterfly": "unsigned u = id, low = ((u >> q) << (q + `1|0`)) bitor (u & ((1u << q) - 1));"
    " unsigned high = low `bitor|+` (`1u|2u` << q);"
    " int x = a[low], y = a[high]; a[low] = x + y; a[high] = x - y;",
    "stages": "for (int d = 1; d < 64; d *= 2) { int x = s[t ^ d]; `SYNC|WARP_SYNC|;`"
    " s[t] = x + t; `SYNC|WARP_SYNC|;` }",
    "triangle": "int x = t % 8, y = id / 8; if (x <= `y|y + 1`) a[y * (y `+|-` 1) / 2 + x] += 1;",
    "own store": "a[`id|id / 2|t`] = id; a[`id|id + 1`] += 2;",
    # kerf-run reports the harmless forms of these two, so only their near misses are here.
    "dropped read": "int x = a[min(id, `127|99`)]; if (id < 101) { sum += x; a[id] = x + 1; }",
    "one constant": "`a[id] = 7;|a[0] = g;|if (t < 40) a[0] = 7;|sum += a[0]; a[0] = 7;`"
    " sum += a[`id|0`];",
    "histogram": "s[t] = 0; `SYNC|WARP_SYNC|;` SHARED_ADD(s[key[id]], 1);"
    " `SYNC|WARP_SYNC|;` sum += s[t];",
    "look-up": "s[t] = id; `SYNC|WARP_SYNC|;` sum += s[`warp * 32 + |` key[id]];",
    "accessors": "put(a, `key[id]|id|t`, get(a, `key[id]|id|t`) + 1);",
    "reduction": "int v = key[id]; for (int d = 16; d > 0; d /= 2) v += SHUFFLE_XOR(v, d);"
    " if (warp == 0) s[lane] = -1; `SYNC|WARP_SYNC|;`"
    " `if (lane == 0)|` s[`warp|0`] = v; `SYNC|WARP_SYNC|;` sum += s[1];",
    "shuffled index": "int i = SHUFFLE_XOR(t, 1); s[`i|i / 2`] = id; `WARP_SYNC|;` sum += s[t];",
    "vote": "if (ANY(key[id] > 0)) { if (lane == `0|key[id]`) s[`warp|0`] = id;"
    " `WARP_SYNC|;` sum += s[warp]; }",
    "ranks": "bool hit = key[id] > 0; unsigned hits = BALLOT(hit);"
    " if (hit) s[`warp * 32 +|` POPCOUNT(hits & ((`1u|2u` << lane) - 1))] = id;"
    " `WARP_SYNC|;` sum += s[t];",
    "tile loop": "for (int at = 0; at < rounds * 64; at += 64) { s[t] = key[id] + at;"
    " `SYNC|WARP_SYNC` sum += s[63 - t]; `SYNC|WARP_SYNC|;` }",
    "swizzle": "int r = t / `8|4|16`, c = t % 8;"
    " s[r * 8 + (c ^ `r % 8|r % 4|r|(r >> 1) % 16`)] = id;"
    " `SYNC|WARP_SYNC|;` sum += s[t];",
    "own bits": "s[t ^ ((t >> `3|2|1|0`) & `6|7|12|1`)] = id; `SYNC|WARP_SYNC|;` sum += s[t];",
    "parity": "s[t / 2 * 2 + (t `% 2|/ 2|% 4` ^ t / `8|2|1`) % `2|4`] = id;",
    "bounded list": "int n = 0; for (int k = 0; k < 9; ++k) if (key[k] `>=|>` 0) {"
    " a[id * rounds + n] = id; if (`++n >= rounds|++n > rounds|n++ >= rounds`) break; }",
    "kept count": "int n = `0|3`; for (int k = 0; k < 9; ++k) if (key[k] && n `<|<=` rounds)"
    " n += `1|2`; for (int k = 0; k < n; ++k) a[id * rounds + k] = id;",
    "two sides": "if (t < width) { if (key[id]) a[g * pitch + t] = id;"
    " else a[g * `pitch|width` + t `|+ 1`] = 2; }",
    "pointer in a struct": "View own = {a + `id|t|id / 2`}; own.data[0] `+=|=` id;",
}
CUDA_IDIOMS = {
    "memcpy": "memcpy(a + `2 * id|id`, key + t, `8|12`);",
    "memcpy to shared": "memcpy(s + t, key + id, 4); `SYNC|;` memcpy(&sum, s + 63 - t, 4);",
    "struct argument": "view.data[`id|t|id / 2|key[id]`] `+=|=` id;",
    "goto": "if (t >= 40) goto done#; s[t] = id; done#: `SYNC|;` sum += s[63 - t];",
    "goto out": "for (int k = 0; k < `2|3`; ++k) { if (key[id] == 3) goto out#;"
    " a[2 * id + k] = id; } out#: sum += a[2 * id + `1|2`];",
    "goto back": "int k = 0; again#: a[2 * id + k] = id; if (++k < `2|3`) goto again#;",
    "atomic_ref": "`cuda::atomic_ref<int>(a[t]).store(0);|a[t] = 0;` SYNC"
    " sum += cuda::atomic_ref<int>(a[key[id]]).load() * 0;",
    "cuda::atomic": "((cuda::atomic<int> *)a)[key[id]].fetch_add(1); sum += a[`4 + id|id`];",
    "tile": "auto tile = cooperative_groups::tiled_partition<`32|16|8`>("
    "cooperative_groups::this_thread_block());"
    " s[t] = id; `tile.sync();|;` sum += s[t ^ `7|15|31|32`];",
}
HEADERS = {"cuda::atomic": "cuda/atomic", "cooperative_groups": "cooperative_groups.h"}

FLAGS = "mem_flags::mem_device | mem_flags::mem_threadgroup"
# In CUDA, and in MSL.
SPELLINGS = {
    r"\bSYNC": ("__syncthreads();", f"threadgroup_barrier({FLAGS});"),
    r"WARP_SYNC": ("__syncwarp();", f"simdgroup_barrier({FLAGS});"),
    r"DEVICE ": ("", "device "),
    r"FUNCTION ": ("__device__ ", ""),
    r"SHARED ": ("__shared__ ", "threadgroup "),
    r"INT4": ("make_int4", "int4"),
    r"POPCOUNT": ("__popc", "popcount"),
    r"SHUFFLE_XOR\(": ("__shfl_xor_sync(~0u, ", "simd_shuffle_xor("),
    r"ANY\(": ("__any_sync(~0u, ", "simd_any("),
    r"BALLOT\(": ("__ballot_sync(~0u, ", "(uint)(simd_vote::vote_t)simd_ballot("),
    r"SHARED_ADD\((.*?), 1\)": (
        r"atomicAdd(&\1, 1)",
        r"atomic_fetch_add_explicit((threadgroup atomic_int *)&\1, 1, memory_order_relaxed)",
    ),
}
DECLARATIONS = """struct View { DEVICE int *data; };
FUNCTION int get(DEVICE const int *p, int at) { return p[at]; }
FUNCTION void put(DEVICE int *p, int at, int value) { p[at] = value; }
// kerf: distinct(perm)"""


class IdiomKernel:
    launch = (f"--grid={BLOCKS}", f"--block={BLOCK}")

    def __init__(self, seed: int, metal: bool) -> None:
        self.chance = random.Random(seed)
        self.metal = metal
        self.has_view = False
        self.translates = True

    def pick(self, choice: re.Match[str]) -> str:
        forms = choice[1].split("|")
        return forms[0] if self.chance.random() < 0.6 else self.chance.choice(forms)

    def text(self) -> str:
        idioms = list((IDIOMS if self.metal else IDIOMS | CUDA_IDIOMS).values())
        body = ["int id = g * 64 + t, lane = t % 32, warp = t / 32;", "SHARED int s[128];"]
        body += ["unsigned sum = 0;", "s[t] = s[64 + t] = 1;", "SYNC"]
        for number in range(self.chance.choice([1, 1, 2])):
            idiom = re.sub("`(.*?)`", self.pick, self.chance.choice(idioms))
            body.append(f"{{ {idiom.replace('#', str(number))} }}")
            if self.chance.random() < 0.7:
                body.append("SYNC")
        body.append("out[id] = sum;")
        statements = "".join(f"    {line}\n" for line in body)

        params = ["DEVICE int *a", "DEVICE unsigned *out"]
        params += [f"DEVICE const int *{name}" for name in ("key", "perm", "start")]
        scalar = "constant int &" if self.metal else "int "
        params += [scalar + name for name in ("width", "pitch", "q", "rounds")]
        self.has_view = "view." in statements
        self.translates = not self.has_view and "goto" not in statements
        params += ["View view"] * self.has_view
        if self.metal:
            params += ["uint l [[thread_position_in_threadgroup]]"]
            params += ["uint w [[threadgroup_position_in_grid]]"]
            head = ["#include <metal_stdlib>", "using namespace metal;", DECLARATIONS]
            head += [f"kernel void k({', '.join(params)}) {{", "    int t = l, g = w;"]
        else:
            head = [f"#include <{file}>" for word, file in HEADERS.items() if word in statements]
            head += [DECLARATIONS, f"__global__ void k({', '.join(params)}) {{"]
            head += ["    int t = threadIdx.x, g = blockIdx.x;"]
        text = "\n".join([*head, statements]) + "}\n"
        for word, spellings in SPELLINGS.items():
            text = re.sub(word, spellings[self.metal], text)
        return text

    def arguments(self) -> dict[str, str]:
        def listed(values: list[int]) -> str:
            return json.dumps(values, separators=(",", ":"))

        width = self.chance.choice([40, 64])
        return {
            "a": "iota:2048",
            "out": f"zeros:{THREADS}",
            "key": listed([self.chance.randrange(4) for _ in range(THREADS + 2)]),
            "perm": listed(self.chance.sample(range(THREADS), THREADS)),
            "start": listed(sorted(self.chance.sample(range(400), BLOCKS + 2))),
            "width": str(width),
            "pitch": str(width + self.chance.choice([0, 0, 8, -8])),
            "q": str(self.chance.randrange(7)),
            "rounds": "2",
        } | ({"view": '{"data":"iota:256"}'} if self.has_view else {})
