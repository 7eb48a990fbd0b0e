# The single-issue machine. A field that another description leaves out has the
# value given here. docs/machines.md explains each one.
version: 1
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

branches: {slots: 0, predictor: btb, entries: 1024, penalty: 2}
caches:
  instruction: {size: 65536, line: 64, ways: 4, penalty: 12}
  data:        {size: 65536, line: 64, ways: 4, penalty: 12}

speculation: general
predication: conditional-move
pipelining: none

library: {default: 20}
