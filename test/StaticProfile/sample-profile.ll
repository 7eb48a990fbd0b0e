; A sample profile's silence never shows that code is cold.
; RUN: printf 'seen:1000:40\n 1: 40\n' > %t.txt
; RUN: %opt -passes='sample-profile,print<rbc-counts>' -sample-profile-file=%t.txt -disable-output %s 2>&1 | FileCheck %s
; RUN: %opt -passes='sample-profile,print<rbc-counts>' -sample-profile-file=%t.txt -profile-sample-accurate -disable-output %s 2>&1 | FileCheck %s --check-prefix=ACCURATE

; CHECK: profile sampled
; CHECK: function seen: 41 sampled
; CHECK: function silent: 1 estimated{{$}}
; ACCURATE: function silent: 0 sampled{{$}}

define void @seen() "use-sample-profile" !dbg !3 {
  ret void, !dbg !DILocation(line: 2, scope: !3)
}

define void @silent() "use-sample-profile" !dbg !4 {
  ret void, !dbg !DILocation(line: 5, scope: !4)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "seen", file: !1, line: 1, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "silent", file: !1, line: 4, type: !5, unit: !0, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{})
