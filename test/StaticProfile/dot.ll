; RUN: %opt -passes='print<rbc-freq-dot>' -disable-output %s > %t.dot
; RUN: FileCheck %s < %t.dot
; RUN: dot -Tsvg %t.dot | FileCheck %s --check-prefix=SVG

; CHECK: b1 [label=<{{.*}}<br/>8.33333> fillcolor="#b70d28
; CHECK: b1 -> b1 [label="0.88"

; Names stay text.
; SVG: >a&lt;b&gt;&quot;\N&amp;
define void @f(i1 %c) {
  br label %"a<b>\22\5CN&"
"a<b>\22\5CN&":
  br i1 %c, label %"a<b>\22\5CN&", label %end
end:
  ret void
}
