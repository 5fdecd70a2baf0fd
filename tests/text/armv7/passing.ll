; Vectors that do not travel whole: masks in core registers, and a long one across the last register and the stack.
; only: armv7
; run: @masks(5) = 61
; run: @long(3) = 24
; run: @least(7) = 7

define arm_aapcscc <3 x i1> @flip(<3 x i1> %a, <32 x i1> %b) noinline {
  %c = shufflevector <32 x i1> %b, <32 x i1> %b, <3 x i32> <i32 0, i32 31, i32 1>
  %d = xor <3 x i1> %a, %c
  ret <3 x i1> %d
}

define i32 @masks(i32 %n) {
  %bits = trunc i32 %n to i3
  %a = bitcast i3 %bits to <3 x i1>
  %negated = sub i32 0, %n
  %b = bitcast i32 %negated to <32 x i1>
  %c = call arm_aapcscc <3 x i1> @flip(<3 x i1> %a, <32 x i1> %b)
  %d = bitcast <3 x i1> %c to i3
  %e = zext i3 %d to i32
  %f = add i32 %e, 59
  ret i32 %f
}

define i32 @ends(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, <8 x i32> %d) noinline {
  %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %d)
  ret i32 %sum
}

define i32 @long(i32 %n) {
  %one = insertelement <8 x i32> poison, i32 %n, i32 0
  %all = shufflevector <8 x i32> %one, <8 x i32> poison, <8 x i32> zeroinitializer
  %sum = call i32 @ends(<4 x i32> zeroinitializer, <4 x i32> zeroinitializer, <4 x i32> zeroinitializer, <8 x i32> %all)
  ret i32 %sum
}

; A subnormal number is more than zero.
define i32 @least(i32 %n) {
  %bits = insertelement <4 x i32> zeroinitializer, i32 %n, i32 1
  %floats = bitcast <4 x i32> %bits to <4 x float>
  %a = call <4 x float> @llvm.maxnum.v4f32(<4 x float> zeroinitializer, <4 x float> %floats)
  %b = call <4 x float> @llvm.maximum.v4f32(<4 x float> zeroinitializer, <4 x float> %a)
  %back = bitcast <4 x float> %b to <4 x i32>
  %lane = extractelement <4 x i32> %back, i32 1
  ret i32 %lane
}
