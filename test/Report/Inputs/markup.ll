source_filename = "<b>&amp;\22.c"

define void @"</script><img src=x onerror=\22document.title='broken'\22><!--"() {
  ret void
}

define void @"\22]; a -> b [label=\22\5CN&lt;\5C"() {
  ret void
}

define void @_Z4swapIiEvRT_S1_() {
  ret void
}

define void @__proto__() {
  ret void
}
