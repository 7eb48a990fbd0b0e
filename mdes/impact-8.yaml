version: 2
extends: impact-1
issue-width: 8
units: {alu: 8, memory: 4, float: 4, branch: 4}
library-bytes-per-cycle: 32
