; Atomics of 128 bits, with values that live across them, and with results that nothing uses.
; only: x86_64 aarch64
; sweep

define i128 @exchanged(i128 %a, i128 %b, i64 %kept) {
  %p = alloca i128, align 16
  store atomic i128 %a, ptr %p release, align 16
  %pair = cmpxchg ptr %p, i128 %b, i128 7 monotonic monotonic, align 16
  %done = extractvalue { i128, i1 } %pair, 1
  %unused = cmpxchg ptr %p, i128 7, i128 %a seq_cst seq_cst, align 16
  %now = load atomic i128, ptr %p unordered, align 16
  %wide = zext i64 %kept to i128
  %more = select i1 %done, i128 %wide, i128 %b
  %r = add i128 %now, %more
  ret i128 %r
}

define i64 @half(i128 %a, i128 %b) {
  %p = alloca i128, align 16
  store i128 %a, ptr %p
  %unused = atomicrmw sub ptr %p, i128 %b acq_rel, align 16
  %now = load atomic i128, ptr %p acquire, align 16
  %high = lshr i128 %now, 64
  %r = trunc i128 %high to i64
  ret i64 %r
}

define <2 x i64> @lanes(<2 x i64> %a) {
  %p = alloca <2 x i64>, align 16
  store atomic <2 x i64> %a, ptr %p seq_cst, align 16
  %r = load atomic <2 x i64>, ptr %p seq_cst, align 16
  ret <2 x i64> %r
}
