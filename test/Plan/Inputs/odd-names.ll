define i32 @"\FF\22\5C\0A"(i32 %x) {
  ret i32 %x
}

define i32 @0(i32 %x) {
  ret i32 1
}

define i32 @1(i32 %x) {
  ret i32 2
}
