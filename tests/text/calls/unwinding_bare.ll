; As `unwinding.ll`, with a personality of its own and no `resume`, so that it links without an unwinder.
; only: thumb thumb1
; run: @guarded_call(20) = 43

declare void @clobber()

define internal i32 @personality() {
  ret i32 0
}

define i32 @guarded_call(i32 %x) personality ptr @personality {
  %twice = shl i32 %x, 1
  invoke void @clobber() to label %done unwind label %pad
done:
  %r = add i32 %twice, 3
  ret i32 %r
pad:
  %exception = landingpad { ptr, i32 } cleanup
  %selector = extractvalue { ptr, i32 } %exception, 1
  %sum = add i32 %twice, %selector
  ret i32 %sum
}
