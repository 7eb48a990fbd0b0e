; The loop is load, add, add, branch; before it come two moves, and after it one
; store, one move and the return.
;
; On impact-1 an iteration takes 4 cycles, since the counter's add fills the
; load's delay: 2 + 100*4 + 3 = 405 cycles for 405 instructions.
; DEFINE: %{run} = rbc-sim -passes= -summary %s
; DEFINE: %{ideal} = -mdes-set=caches.data.size=0 -mdes-set=caches.instruction.size=0 -mdes-set=branches.predictor=perfect
; RUN: %{run} -mdes=impact-1 %{ideal} 2>&1 | FileCheck %s -DCYCLES=405
;
; Unscheduled, the sum waits a cycle for the load each time.
; RUN: %{run} -mdes=impact-1 %{ideal} -rbc-level=0 2>&1 | FileCheck %s -DCYCLES=505
;
; One slot after each of the 99 taken branches.
; RUN: %{run} -mdes=impact-1 %{ideal} -mdes-set=branches.slots=1 2>&1 | FileCheck %s -DCYCLES=504
;
; The 400 bytes are 7 lines and the result is 1, the code is 1 line, and the
; branch is mispredicted first and last: 405 + 8*12 + 12 + 2*2.
; RUN: %{run} -mdes=impact-1 2>&1 | FileCheck %s -DCYCLES=517
;
; On impact-8 an iteration takes the load's 2 cycles and 1 for the sum and the
; branch. The moves take 1, and the rest waits 1 for the sum: 1 + 100*3 + 1.
; RUN: %{run} -mdes=impact-8 %{ideal} -view=main 2>&1 | FileCheck %s -DCYCLES=302 --check-prefixes=CHECK,VIEW
;
; CHECK:      cycles [[CYCLES]]{{$}}
; CHECK-NEXT: instructions 405{{$}}
; VIEW:      main:b1 ran 100 times
; VIEW:      0 memory r{{[0-9]+}} = load.32 [@numbers + r{{[0-9]+}}*4]
; VIEW-NEXT:   alu    r{{[0-9]+}} = add
; VIEW-NEXT: 1        (waits for an operand)
; VIEW-NEXT: 2 alu    r{{[0-9]+}} = add.32
; VIEW-NEXT:   branch branch.ne r{{[0-9]+}}, 100, b1
;
; The timeline has the real stalls: the 65th number starts a line of the cache.
; RUN: %{run} -mdes=impact-8 -view=main -iterations=2 2>&1 | FileCheck %s --check-prefix=TIMELINE
; TIMELINE:      Timeline from run 64 of the block
; TIMELINE:      1 0 Ie {{.*}} load.32 {{.*}}]{{$}}
; TIMELINE:      2 .=I {{.*}} add.32 {{.*}} operand 1
; TIMELINE:      2 3 . Ie {{.*}} load.32 {{.*}} data_cache 12
; TIMELINE-NEXT: 15 . ===========I{{.*}} add r
; TIMELINE:      17 {{.*}} branch.ne
; TIMELINE-NOT:  load

@numbers = global [100 x i32] zeroinitializer, align 64
@result = global i32 0, align 64

define i32 @main() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %at = getelementptr i32, ptr @numbers, i64 %i
  %number = load i32, ptr %at
  %more = add i32 %sum, %number
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, 100
  br i1 %done, label %exit, label %loop
exit:
  store i32 %more, ptr @result
  ret i32 0
}
