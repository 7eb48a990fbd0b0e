version: 2
extends: impact-1
issue-width: 4
units: {alu: 4, memory: 2, float: 2, branch: 2}
library-bytes-per-cycle: 16
