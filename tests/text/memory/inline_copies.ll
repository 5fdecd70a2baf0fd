; Copies and fills that may not be calls: short and long, of a constant length and of any, and past neither end.
; run: @constant() = 0x0707070707070700, 0x0003030307070707, 0x03030303
; run: @any(0) = 0, 0
; run: @any(3) = 0x090909, 0
; run: @any(8) = 0x0909090909090909, 0
; run: @any(13) = 0x0909090909090909, 0x0909090909

@from = internal global [64 x i64] zeroinitializer
@to = internal global [64 x i64] zeroinitializer

define { i64, i64, i32 } @constant() {
  call void @llvm.memset.inline.p0.i32(ptr align 8 @to, i8 0, i32 512, i1 false)
  call void @llvm.memset.inline.p0.i32(ptr align 8 @from, i8 7, i32 403, i1 false)
  %tail = getelementptr i8, ptr @from, i32 403
  call void @llvm.memset.inline.p0.i32(ptr %tail, i8 3, i32 7, i1 true)
  %second = getelementptr i8, ptr @to, i32 1
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %second, ptr @from, i32 406, i1 false)
  %first = load i64, ptr @to
  %last = load i64, ptr getelementptr (i8, ptr @to, i32 400)
  %filled = load i32, ptr getelementptr (i8, ptr @from, i32 406), align 1
  %a = insertvalue { i64, i64, i32 } poison, i64 %first, 0
  %b = insertvalue { i64, i64, i32 } %a, i64 %last, 1
  %c = insertvalue { i64, i64, i32 } %b, i32 %filled, 2
  ret { i64, i64, i32 } %c
}

define { i64, i64 } @any(i32 %length) {
entry:
  call void @llvm.memset.inline.p0.i32(ptr align 8 @to, i8 0, i32 16, i1 false)
  %more = add i32 %length, 2
  call void @llvm.memset.inline.p0.i32(ptr @from, i8 9, i32 %more, i1 false)
  call void @llvm.memcpy.inline.p0.p0.i32(ptr align 8 @to, ptr align 8 @from, i32 %length, i1 false)
  br label %done
done:
  %start = phi ptr [ @to, %entry ]
  %both = load { i64, i64 }, ptr %start
  ret { i64, i64 } %both
}

declare void @llvm.memset.inline.p0.i32(ptr, i8, i32, i1)
declare void @llvm.memcpy.inline.p0.p0.i32(ptr, ptr, i32, i1)
