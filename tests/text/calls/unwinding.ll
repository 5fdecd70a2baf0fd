; A value that lives across an `invoke` reaches its normal successor, beside a pad that wants it too.
; only: x86_64 i686 aarch64 armv7
; run: @guarded_call(20) = 43

@seen = internal global i32 0

declare i32 @__gcc_personality_v0(...)
declare void @clobber()

define i32 @guarded_call(i32 %x) personality ptr @__gcc_personality_v0 {
  %twice = shl i32 %x, 1
  invoke void @clobber() to label %done unwind label %pad
done:
  %r = add i32 %twice, 3
  ret i32 %r
pad:
  %exception = landingpad { ptr, i32 } cleanup
  store i32 %twice, ptr @seen
  resume { ptr, i32 } %exception
}
