; run: @dispatch(0) = 10
; run: @dispatch(1) = 20

@labels = internal constant [2 x ptr] [ptr blockaddress(@dispatch, %a), ptr blockaddress(@dispatch, %b)]

define i32 @dispatch(i32 %index) {
  %place = getelementptr [2 x ptr], ptr @labels, i32 0, i32 %index
  %to = load ptr, ptr %place
  indirectbr ptr %to, [label %a, label %b]
a:
  ret i32 10
b:
  ret i32 20
}
