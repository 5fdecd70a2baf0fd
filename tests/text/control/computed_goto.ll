; Both indirect branches carry values to the same labels.
; run: @walk(0, 3) = 4
; run: @walk(1, 3) = 7
; run: @walk(2, 3) = 3

@labels = internal constant [3 x ptr] [ptr blockaddress(@walk, %step), ptr blockaddress(@walk, %double), ptr blockaddress(@walk, %done)]

define i32 @walk(i32 %first, i32 %start) {
entry:
  %place = getelementptr [3 x ptr], ptr @labels, i32 0, i32 %first
  %target = load ptr, ptr %place
  indirectbr ptr %target, [label %step, label %double, label %done]
double:
  %doubled = shl i32 %start, 1
  indirectbr ptr blockaddress(@walk, %step), [label %step, label %done]
step:
  %a = phi i32 [ %start, %entry ], [ %doubled, %double ]
  %stepped = add i32 %a, 1
  br label %done
done:
  %r = phi i32 [ %start, %entry ], [ %doubled, %double ], [ %stepped, %step ]
  ret i32 %r
}
