; An atomic update of a vector that fills no register touches only the vector's own bytes.
; run: @pair(1.0) = 0x4040000040000000, 0x4080000040800000
; run: @halves(1.0) = 0x42004000, 0x44004400

@words = internal global [4 x i64] zeroinitializer, align 16

define { i64, i64 } @pair(float %x) {
  store <4 x float> <float 1.0, float 2.0, float 4.0, float 4.0>, ptr @words, align 16
  %first = insertelement <2 x float> poison, float %x, i32 0
  %step = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> zeroinitializer
  atomicrmw fadd ptr @words, <2 x float> %step seq_cst
  %all = load { i64, i64 }, ptr @words
  ret { i64, i64 } %all
}

define { i32, i32 } @halves(float %x) {
  store <4 x half> <half 1.0, half 2.0, half 4.0, half 4.0>, ptr @words, align 16
  %narrow = fptrunc float %x to half
  %first = insertelement <2 x half> poison, half %narrow, i32 0
  %step = shufflevector <2 x half> %first, <2 x half> poison, <2 x i32> zeroinitializer
  atomicrmw fadd ptr @words, <2 x half> %step seq_cst
  %all = load { i32, i32 }, ptr @words
  ret { i32, i32 } %all
}
