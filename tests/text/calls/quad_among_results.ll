; Among results in memory, an `fp128` is aligned to 16 bytes, on 32-bit targets too.
; only: x86_64 i686 aarch64 armv7
; native
; run: @quad() = 7

define { [10 x i32], fp128 } @give_quad() noinline {
  ret { [10 x i32], fp128 } { [10 x i32] zeroinitializer, fp128 0xL00000000000000073FFF000000000000 }
}

define i32 @quad() {
  %area = alloca [64 x i8], align 16
  %field = getelementptr i8, ptr %area, i32 48
  store i32 0, ptr %field
  call void @give_quad(ptr sret([64 x i8]) %area)
  %low = load i32, ptr %field
  ret i32 %low
}
