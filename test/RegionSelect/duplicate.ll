; RUN: %opt -passes=rbc-superblock -S %s | FileCheck %s
; RUN: %opt -passes=rbc-tail-duplicate -rbc-edge-threshold=0.3 -S %s | FileCheck %s
; RUN: %opt -passes=rbc-superblock -pass-remarks-missed=rbc -disable-output %s 2>&1 | FileCheck %s --check-prefix=WHY
; WHY: keeps its side entrance: it has a call that must not be duplicated
; WHY: keeps its side entrance: it is entered by address

declare void @once() noduplicate
declare void @together() convergent
@address = global ptr blockaddress(@dont_copy_address_taken, %join)

; CHECK-LABEL: @side_entrance(
; CHECK:       join: {{.*}}; preds = %usual{{$}}
; CHECK:       join.dup:
; CHECK:         add i32
define i32 @side_entrance(i1 %c, i32 %x) {
entry:
  br i1 %c, label %usual, label %side, !prof !0
usual:
  br label %join
side:
  br label %join
join:
  %p = phi i32 [ 1, %usual ], [ %x, %side ]
  %r = add i32 %p, 1
  ret i32 %r
}

; CHECK-LABEL: define i32 @dont_copy_assembly(
; CHECK-NOT:   .dup
define i32 @dont_copy_assembly(i1 %c, i32 %x) {
entry:
  br i1 %c, label %usual, label %side, !prof !0
usual:
  br label %join
side:
  br label %join
join:
  %p = phi i32 [ 1, %usual ], [ %x, %side ]
  call void asm sideeffect "label:", ""()
  %r = add i32 %p, 1
  ret i32 %r
}

; CHECK-LABEL: define i32 @dont_copy_noduplicate(
; CHECK-NOT:   .dup
define i32 @dont_copy_noduplicate(i1 %c, i32 %x) {
entry:
  br i1 %c, label %usual, label %side, !prof !0
usual:
  br label %join
side:
  br label %join
join:
  %p = phi i32 [ 1, %usual ], [ %x, %side ]
  call void @once()
  %r = add i32 %p, 1
  ret i32 %r
}

; CHECK-LABEL: define i32 @dont_copy_convergent(
; CHECK-NOT:   .dup
define i32 @dont_copy_convergent(i1 %c, i32 %x) {
entry:
  br i1 %c, label %usual, label %side, !prof !0
usual:
  br label %join
side:
  br label %join
join:
  %p = phi i32 [ 1, %usual ], [ %x, %side ]
  call void @together()
  %r = add i32 %p, 1
  ret i32 %r
}

; CHECK-LABEL: define i32 @dont_copy_address_taken(
; CHECK-NOT:   .dup
define i32 @dont_copy_address_taken(i1 %c, i32 %x) {
entry:
  br i1 %c, label %usual, label %side, !prof !0
usual:
  br label %join
side:
  br label %join
join:
  %p = phi i32 [ 1, %usual ], [ %x, %side ]
  %r = add i32 %p, 1
  ret i32 %r
}

!0 = !{!"branch_weights", i32 95, i32 5}
