; The cold and fast conventions pass arguments past the registers, and keep what lives across them.
; run: @both(5) = 60

define internal coldcc i32 @rare(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, double %x) cold {
  call void @clobber()
  %whole = fptosi double %x to i32
  %ends = add i32 %a, %i
  %sum = add i32 %ends, %whole
  ret i32 %sum
}

define internal fastcc i32 @quick(i32 %n) {
  %some = call coldcc i32 @rare(i32 %n, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 10, double 40.5)
  %sum = add i32 %some, %n
  ret i32 %sum
}

define i32 @both(i32 %n) {
  %sum = call fastcc i32 @quick(i32 %n)
  ret i32 %sum
}

declare void @clobber()
