"""Writes a CUDA program of random kernels, whose output CUDA defines. It prints a hash for each launch.

Usage: random_kernels.py SEED COUNT
"""

import random
import sys

PRELUDE = r"""
#include <cooperative_groups.h>

#include <cstdio>

namespace cg = cooperative_groups;

constexpr unsigned cells = 4096, most_threads = 3 * 256;
struct Pair { unsigned first; float second; };
__managed__ unsigned in[cells], out[4 * most_threads], totals[8];
__managed__ float weight;
__managed__ unsigned char bytes[cells];
__managed__ float4 quads[cells], made[most_threads];

__device__ __noinline__ Pair mixed(unsigned v) { return {v * 2654435761U + threadIdx.x, float(v % 64)}; }
__device__ unsigned digits(unsigned v) { return v < 10 ? v : digits(v / 10) + v % 10; }

void run(int number, void (*kernel)(unsigned), dim3 threads) {
  for (unsigned at = 0; at < cells; ++at) {
    in[at] = (at + number) * 2654435761U >> at % 23, bytes[at] = in[at] >> 3;
    quads[at] = {float(at), float(at % 7), -float(at % 100), 0.25f * bytes[at]};
  }
  for (unsigned& cell : out) cell = 0;
  for (unsigned& cell : totals) cell = 0;
  for (float4& cell : made) cell = {};
  weight = 0;
  kernel<<<3, threads>>>(5);
  unsigned long long hash = cudaDeviceSynchronize();
  hash += 1000 * static_cast<unsigned long long>(weight);
  for (unsigned cell : out) hash = hash * 1099511628211ULL + cell;
  for (unsigned cell : totals) hash = hash * 1099511628211ULL + cell;
  for (float4 cell : made) hash = hash * 1099511628211ULL + int(cell.x + 64 * cell.y - 99 * cell.z * cell.w);
  printf("%d %ux%ux%u %llx\n", number, threads.x, threads.y, threads.z, hash);
}
"""
VARIABLES = ("a", "b", "c")


class Kernel:
    """`lanes` names the mask of the lanes that are at a statement; `whole` is whether all threads are."""

    def __init__(self, draw: random.Random) -> None:
        self.draw = draw
        self.has_warp_calls = draw.random() < 0.6
        self.has_shared = draw.random() < 0.6
        self.has_rows = draw.random() < 0.35
        self.counters: list[str] = []
        self.names = 0

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def index(self) -> str:
        step = self.draw.choice([*self.counters, "n", "7U"])
        return self.draw.choice(
            [
                f"g + {step}",
                f"3 * t + {step}",
                f"2000 - int(t) - int({step})",
                f"t / 32 + {step}",
                f"int(g) / 32 * 40 + int(g) % 32 + {step}",
                f"min(max(int(g + {step}) - 40, 0), 500)",
                f"(g + {step}) % 100",
                f"t > 0 ? t - 1 : {step}",
                f"{self.draw.choice(VARIABLES)} % cells",
            ]
        )

    def value(self, depth: int = 2) -> str:
        if depth == 0:
            return self.draw.choice([*VARIABLES, *self.counters, "t", "n", f"{self.draw.randrange(40)}U"])
        x, y = self.value(depth - 1), self.value(depth - 1)
        return self.draw.choice(
            [
                f"({x} {self.draw.choice('+-*^&|')} {y})",
                f"({x} {self.draw.choice(['<<', '>>'])} {y} % 40)",
                f"({x} {self.draw.choice('/%')} ({y} % 1000 + 1))",
                f"unsigned(int({x}) / int({y} % 9 + 1))",
                f"unsigned((1ULL * {x} * {y} + (t - 5)) >> 17)",
                f"unsigned(int(fmaf(float({x} % 4096), -0.75f, float({y}))))",
                f"min({x}, {y})",
                f"({x} < {y} ? t : {y})",
                f"in[{self.index()}]",
                f"unsigned(bytes[{self.index()}])",
                f"unsigned(quads[{self.index()}].{self.draw.choice('xyzw')})",
                f"own[{x} % 8]",
            ]
        )

    def condition(self) -> str:
        return self.draw.choice(
            [
                f"{self.value(1)} % 3 == 0",
                f"{self.value(1)} < {self.value(1)}",
                "t < 64",
                "t % 32 < 9",
                "t > 31",
            ]
        )

    def warp_call(self, lanes: str, target: str) -> str:
        value = self.value(1)
        calls = [
            f"__ballot_sync({lanes}, {self.condition()})",
            f"__any_sync({lanes}, {self.condition()})",
            f"__match_any_sync({lanes}, {value} % 4)",
            f"__reduce_{self.draw.choice(['add', 'min', 'max', 'xor'])}_sync({lanes}, {value})",
            f"__shfl_sync({lanes}, {value}, __ffs({lanes}) - 1)",
            f"__shfl_sync({lanes}, {value}, __fns({lanes}, 0, {self.value(0)} % __popc({lanes}) + 1))",
        ]
        if lanes == "~0U":
            width = self.draw.choice([8, 32])
            calls += [
                f"__shfl_{self.draw.choice(['up', 'down', 'xor'])}_sync(~0U, {value}, 3, {width})",
                f"unsigned(__shfl_xor_sync(~0U, 99999999977ULL * {value}, n) >> 20)",
                f"cg::tiled_partition<{width}>(cg::this_thread_block()).ballot({self.condition()})",
            ] * 2
        return f"{target} += {self.draw.choice(calls)};"

    def exchange(self, target: str) -> str:
        other = self.draw.choice(["size - 1 - t", "t / 2", "n % size", f"{self.value(1)} % size"])
        return self.draw.choice(
            [
                f"tile[t] = {self.value()}; __syncthreads(); {target} ^= tile[{other}]; __syncthreads();",
                f"{target} += __syncthreads_count({self.condition()});",
                f"atomicAdd(&tile[{other}], {target}); __syncthreads(); a += tile[t]; __syncthreads();",
            ]
        )

    def simple(self, lanes: str | None, whole: bool) -> str:
        target = self.draw.choice(VARIABLES)
        choices = [
            f"{target} = {self.value()};",
            f"{target} += {self.value()};",
            f"own[{self.value(0)} % 8] = {self.value(1)};",
            f"out[3 * most_threads + g] += {self.value(1)};",
            f"atomicAdd(&totals[{self.value(0)} % 4], {target}); atomicMax(&totals[4], {target});",
            "out[3 * most_threads + g] += atomicAdd(&totals[5], t) < ~0U; atomicAdd(&weight, t % 4);",
            f"made[g] = make_float4(a % 64, b % 64, c % 64, {target} % 9);",
            f"{{ const Pair p = mixed({target}); {target} = p.first + p.second + digits(b); }}",
        ]
        if lanes is not None:
            choices += [self.warp_call(lanes, target)] * 3
        if whole and self.has_shared:
            choices += [self.exchange(target)] * 4
        return self.draw.choice(choices)

    def branch(self, depth: int, lanes: str | None) -> str:
        test, mask = self.name("test"), self.name("mask")
        start = f"const bool {test} = {self.condition()};"
        sides: list[str | None] = [None, None]
        if lanes is not None:
            start += f" const unsigned {mask} = __ballot_sync({lanes}, {test});"
            side = self.draw.randrange(2)
            sides[side] = [mask, f"({lanes} & ~{mask})"][side]
        yes, no = (self.block(depth, side, False) for side in sides)
        return f"{start} if ({test}) {yes} else {no}"

    def loop(self, depth: int, lanes: str | None, whole: bool) -> str:
        counter = self.name("i")
        is_uniform = self.draw.random() < 0.5
        first, end = self.draw.choice([("0", f"{self.value(1)} % 5"), ("t", "60 + n")])
        head = (
            f"for (unsigned {counter} = {first}; {counter} < {end}; {counter} += {17 if first == 't' else 1})"
        )
        self.counters.append(counter)
        if is_uniform:
            body = self.block(depth, lanes, whole)
            code = f"for (unsigned {counter} = 0; {counter} < n - 2; ++{counter}) {body}"
        else:
            leave = self.draw.choice(
                ["break", "continue", "break", "goto end" if self.may_leave() else "break"]
            )
            one, other = self.block(depth, None, False), self.block(depth, None, False)
            code = f"{head} {{ {one} if ({self.condition()}) {{ ++c; {leave}; }} {other} }}"
        self.counters.pop()
        return code

    def may_leave(self) -> bool:
        return not self.has_warp_calls and not self.has_shared

    def statement(self, depth: int, lanes: str | None, whole: bool) -> str:
        kind = self.draw.random() if depth > 0 else 1
        if kind < 0.25:
            return self.branch(depth - 1, lanes)
        if kind < 0.5:
            return self.loop(depth - 1, lanes, whole)
        if kind < 0.56:
            one, other = self.block(0, None, False), self.block(0, None, False)
            return f"switch ({self.value(1)} % 4) {{ case 0: {one} case 2: {other} break; case 3: ++a; }}"
        if kind < 0.6 and self.may_leave():
            return f"if ({self.condition()}) return;"
        return self.simple(lanes, whole)

    def block(self, depth: int, lanes: str | None, whole: bool, count: int = 0) -> str:
        statements = [self.statement(depth, lanes, whole) for _ in range(count or self.draw.randint(1, 2))]
        return "{\n" + "\n".join(statements) + "\n}"

    def shapes(self) -> list[str]:
        if self.has_warp_calls:
            return ["{32, 3}", "{64, 2, 2}", "{16, 4}"] if self.has_rows else ["32", "224"]
        return ["{16, 16}", "{5, 3, 2}", "{40, 2}"] if self.has_rows else ["1", "45", "256"]

    def text(self, number: int) -> str:
        rank = "threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)"
        shared = "__shared__ unsigned tile[256]; tile[t] = g; __syncthreads();"
        return f"""
__global__ void kernel{number}(unsigned n) {{
const unsigned t = {rank if self.has_rows else "threadIdx.x"}, size = blockDim.x * blockDim.y * blockDim.z;
const unsigned g = blockIdx.x * size + t;
unsigned a = in[g], b = t, c = n, own[8] = {{}};
{shared if self.has_shared else ""}
{self.block(3, "~0U" if self.has_warp_calls else None, True, 5)}
{"end:" if self.may_leave() else ""}
  out[2 * g] = a, out[2 * g + 1] = b + own[n], out[2 * most_threads + g] = c;
}}
"""


def program(seed: int, count: int) -> str:
    draw = random.Random(seed)
    kernels = [Kernel(draw) for _ in range(count)]
    runs = [f"run({n}, kernel{n}, {shape});" for n, kernel in enumerate(kernels) for shape in kernel.shapes()]
    texts = [kernel.text(number) for number, kernel in enumerate(kernels)]
    return "\n".join([PRELUDE, *texts, "int main() {", *runs, "}\n"])


if __name__ == "__main__":
    sys.stdout.write(program(int(sys.argv[1]), int(sys.argv[2])))
