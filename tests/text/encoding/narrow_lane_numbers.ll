; The index of a lane is unsigned, also where its top bit is set.
; run: @divided(60, 7) = 8
; run: @byte(7) = 1792

define i64 @divided(i64 %x, i64 %y) {
  %first = insertelement <2 x i64> poison, i64 %x, i1 false
  %both = shufflevector <2 x i64> %first, <2 x i64> poison, <2 x i32> zeroinitializer
  %divisors = insertelement <2 x i64> %both, i64 %y, i1 true
  %quotients = udiv <2 x i64> %both, %divisors
  %last = extractelement <2 x i64> %quotients, i1 true
  ret i64 %last
}

define i16 @byte(i8 %x) {
  %bytes = insertelement <16 x i8> zeroinitializer, i8 %x, i1 true
  %words = bitcast <16 x i8> %bytes to <8 x i16>
  %first = extractelement <8 x i16> %words, i32 0
  ret i16 %first
}
