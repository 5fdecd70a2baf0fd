; Among results in memory, x86 aligns a vector and an `i128` to 16 bytes in either mode.
; only: x86_64 i686
; native
; run: @vector() = 7
; run: @wide() = 7

define { [10 x i32], <4 x i32> } @give_vector() noinline {
  ret { [10 x i32], <4 x i32> } { [10 x i32] zeroinitializer, <4 x i32> <i32 7, i32 1, i32 2, i32 3> }
}

define i32 @vector() {
  %area = alloca [64 x i8], align 16
  %field = getelementptr i8, ptr %area, i32 48
  store i32 0, ptr %field
  call void @give_vector(ptr sret([64 x i8]) %area)
  %low = load i32, ptr %field
  ret i32 %low
}

define { [10 x i32], i128 } @give_wide() noinline {
  ret { [10 x i32], i128 } { [10 x i32] zeroinitializer, i128 7 }
}

define i32 @wide() {
  %area = alloca [64 x i8], align 16
  %field = getelementptr i8, ptr %area, i32 48
  store i32 0, ptr %field
  call void @give_wide(ptr sret([64 x i8]) %area)
  %low = load i32, ptr %field
  ret i32 %low
}
