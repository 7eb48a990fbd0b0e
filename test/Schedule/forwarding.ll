; The pointer has to move out of the result's register, but the load need not
; wait for that.
; RUN: %opt -disable-output -passes='print<rbc-schedule><mdes=impact-8>' %s 2>&1 | FileCheck %s
; CHECK:     b0:
; CHECK-DAG: = load [r0]
; CHECK-DAG: = move r0
; CHECK:     call
declare void @other(i64)
define ptr @f(ptr %p) {
  %v = load i64, ptr %p
  call void @other(i64 %v)
  ret ptr %p
}
