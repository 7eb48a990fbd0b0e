# The single-issue machine. A field that another description leaves out has the
# value given here. docs/machines.md explains each one.
version: 2
issue-width: 1
units: {alu: 1, memory: 1, float: 1, branch: 1}

operations:
  alu:            {latency: 1, reserves: [{alu: [0]}]}
  multiply:       {latency: 2, reserves: [{alu: [0]}]}
  divide:         {latency: 10, reserves: [{alu: [0]}]}
  float-add:      {latency: 2, reserves: [{float: [0]}]}
  float-multiply: {latency: 2, reserves: [{float: [0]}]}
  float-divide:   {latency: 10, reserves: [{float: [0]}]}
  load:           {latency: 2, reserves: [{memory: [0]}]}
  store:          {latency: 1, reserves: [{memory: [0]}]}
  branch:         {latency: 1, reserves: [{branch: [0]}]}
  complex:        {latency: 4, reserves: [{alu: [0, 1]}, {float: [0, 1]}]}

registers: {integer: 64, float: 64}
addressing: {indexed: true, scaled: true, absolute: true}
immediate-bits: {operand: 32, offset: 32}

branches:
  {slots: 0, predictor: btb, entries: 1024, history: 8, return-stack: 0, penalty: 2}
caches:
  instruction: {size: 65536, line: 64, ways: 4, penalty: 12}
  data:        {size: 65536, line: 64, ways: 4, penalty: 12, write-back: 0,
                outstanding-misses: 0, prefetch: none, prefetch-distance: 1}
  level2:      {size: 0, line: 64, ways: 8, penalty: 100, write-back: 0}

speculation: general
predication: conditional-move
pipelining: none

library-bytes-per-cycle: 8
# The allocator and the mathematical functions take about as many cycles as
# glibc's take instructions.
library: {
  default: 20,
  malloc: 50, calloc: 60, realloc: 100, aligned_alloc: 100, posix_memalign: 100,
  strdup: 70, strndup: 70, free: 40,
  # C++'s new, new[], delete and delete[], without and with a size.
  _Znwm: 60, _Znam: 60, _ZdlPv: 45, _ZdaPv: 45, _ZdlPvm: 45, _ZdaPvm: 45,
  exp: 55, exp2: 45, expm1: 55, log: 55, log2: 55, log10: 90, log1p: 65,
  pow: 125, cbrt: 135, hypot: 55, fmod: 80, erf: 55,
  sin: 70, cos: 70, tan: 75, asin: 65, acos: 70, atan: 60, atan2: 140,
  sinh: 105, cosh: 70, tanh: 95,
  expf: 30, exp2f: 30, expm1f: 65, logf: 35, log2f: 35, log10f: 75, log1pf: 70,
  powf: 65, cbrtf: 125, hypotf: 25, fmodf: 80, erff: 45,
  sinf: 25, cosf: 25, tanf: 75, asinf: 45, acosf: 55, atanf: 55, atan2f: 130,
  sinhf: 110, coshf: 70, tanhf: 100
}
