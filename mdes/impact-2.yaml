version: 2
extends: impact-1
issue-width: 2
units: {alu: 2, memory: 1, float: 1, branch: 1}
