define void @"a/b #1 100%"() {
  call void @0()
  ret void
}

define internal void @0() {
"x<&\22\01>":
  call void @"\FF\FEé"()
  ret void
}

define void @"\FF\FEé"() {
  call void @"é"()
  ret void
dead:
  %self = add i32 %self, 1
  br label %dead
}

declare void @"é"()
