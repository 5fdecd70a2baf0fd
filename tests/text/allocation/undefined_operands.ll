; An operation on `undef` gives what it gives for some one value. The calls leave rubbish in the registers.
; run: @bounded() = 1
; run: @chosen(0) = 1

declare void @clobber()

define i1 @bounded() {
  call void @clobber()
  %least = call i32 @llvm.umin.i32(i32 undef, i32 5)
  call void @clobber()
  %rest = urem i32 undef, 10
  %sum = add i32 %least, %rest
  %small = icmp ult i32 %sum, 15
  ret i1 %small
}

define i1 @chosen(i1 %way) {
entry:
  call void @clobber()
  br i1 %way, label %other, label %join
other:
  br label %join
join:
  %mask = phi <4 x i1> [ undef, %entry ], [ splat (i1 true), %other ]
  %lanes = select <4 x i1> %mask, <4 x i32> splat (i32 -1), <4 x i32> zeroinitializer
  %lane = extractelement <4 x i32> %lanes, i32 1
  %next = add i32 %lane, 1
  %whole = icmp ult i32 %next, 2
  ret i1 %whole
}
