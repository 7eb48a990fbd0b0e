// A driver that fails gives one line of error, and neither an object nor a plan.
// DEFINE: %{clang} = not %rbc-clang -O2 -c %s -o %t.o -mllvm -rbc-write-plan=%t.json
// DEFINE: %{check} = FileCheck %s --implicit-check-not=Stack --check-prefix
// DEFINE: %{resume} = cat %S/Inputs/resume.jsonl
// RUN: rm -f %t.o %t.json

// RUN: %{clang} -mllvm '-rbc-driver=exit 3' 2>&1 | %{check}=EXITS
// EXITS: error: rbc: {{.*}}bad-drivers.c: the driver 'exit 3' exited with status 3 before it resumed the compile
// RUN: %{clang} -mllvm -rbc-driver=true 2>&1 | %{check}=SILENT
// SILENT: the driver 'true' exited before it resumed
// RUN: %{clang} -mllvm -rbc-driver=%t.missing 2>&1 | %{check}=MISSING
// MISSING: exited with status 127
// RUN: %{clang} -mllvm '-rbc-driver=kill -9 $$' 2>&1 | %{check}=KILLED
// KILLED: died of a signal (Killed)

// RUN: %{clang} -mllvm '-rbc-driver=yes hello' 2>&1 | %{check}=NONSENSE
// NONSENSE: sent an invalid request: invalid JSON: {{.*}} in 'hello'
// RUN: %{clang} -mllvm '-rbc-driver=echo {}' 2>&1 | %{check}=NO-REQUEST
// NO-REQUEST: sent an invalid request: a request must have
// RUN: %{clang} -mllvm '-rbc-driver=cat /dev/zero' 2>&1 | %{check}=ENDLESS
// ENDLESS: sent an invalid request: a line is longer than 1 MiB

// It says nothing; only blank lines; never reads; never leaves.
// DEFINE: %{impatient} = %{clang} -mllvm -rbc-driver-timeout=0.3
// RUN: %{impatient} -mllvm '-rbc-driver=sleep 600' 2>&1 | %{check}=HANGS
// RUN: %{impatient} -mllvm '-rbc-driver=yes ""' 2>&1 | %{check}=HANGS
// RUN: %{impatient} -mllvm '-rbc-driver=yes "$(cat %S/Inputs/get.jsonl)"' 2>&1 | %{check}=HANGS
// HANGS: did not respond within 0.3 s; -rbc-driver-timeout can allow more
// RUN: %{impatient} -mllvm '-rbc-driver=%{resume}; sleep 600' 2>&1 | %{check}=STAYS
// STAYS: did not {{exit|respond}} within 0.3 s
// RUN: %{impatient} -mllvm '-rbc-driver=exec sleep 600 >&-' 2>&1 | %{check}=CLOSES
// CLOSES: {{closed its output|did not respond}}

// RUN: %{clang} -mllvm '-rbc-driver=%{resume}; exit 4' 2>&1 | %{check}=LATE
// LATE: exited with status 4{{$}}
// RUN: not test -e %t.o
// RUN: not test -e %t.json

// RUN: %bitcode %s -o %t.bc
// RUN: not %opt -passes='rbc<driver=exit 3>' %t.bc -o %t.out 2>&1 | %{check}=EXITS
// RUN: not rbc-opt '-rbc-driver=exit 3' %t.bc -o %t.out 2>&1 | FileCheck %s --check-prefix=TOOL
// TOOL: rbc: error: {{.*}}bad-drivers.c: the driver 'exit 3' exited

// RUN: %{clang} -mllvm -rbc-driver=true -mllvm -rbc-only=fplicm 2>&1 | %{check}=ONLY
// ONLY: error: rbc: a driver cannot steer a stock build

// The least that a good driver does.
// RUN: %rbc-clang -O2 -c %s -o %t.o -mllvm '-rbc-driver=%{resume}'
// RUN: %opt -passes=rbc '-rbc-driver=%{resume}' %t.bc -o %t.out

int twice(int x) { return 2 * x; }
