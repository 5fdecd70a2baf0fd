; By-value arguments trade places, or stay, in a jump.
; run: @trade(3) = 0x0c030101
; run: @trade(4) = 0x030c010a
; A variadic function passes on what it has not named, in both banks and on the stack.
; run: @forward() = 56.5

%three = type { i32, i32, i32 }

define internal i32 @turn(i32 %left, ptr byval(%three) %a, ptr byval(%three) %b, ptr byval(i8) %kept) {
  %ends = icmp eq i32 %left, 0
  br i1 %ends, label %done, label %again
again:
  %less = sub i32 %left, 1
  %result = musttail call i32 @turn(i32 %less, ptr byval(%three) %b, ptr byval(%three) %a, ptr byval(i8) %kept)
  ret i32 %result
done:
  %a2 = getelementptr i32, ptr %a, i32 2
  %b2 = getelementptr i32, ptr %b, i32 2
  %x = load i32, ptr %a2
  %y = load i32, ptr %b2
  %z = load i32, ptr %b
  %k = load i8, ptr %kept
  %w = zext i8 %k to i32
  %1 = shl i32 %x, 24
  %2 = shl i32 %y, 16
  %3 = shl i32 %w, 8
  %4 = or i32 %1, %2
  %5 = or i32 %3, %z
  %6 = or i32 %4, %5
  ret i32 %6
}

@first = internal constant %three { i32 1, i32 2, i32 3 }
@second = internal constant %three { i32 10, i32 11, i32 12 }
@byte = internal constant i8 1

define i32 @trade(i32 %turns) {
  %result = call i32 @turn(i32 %turns, ptr byval(%three) @first, ptr byval(%three) @second, ptr byval(i8) @byte)
  ret i32 %result
}

define internal double @sum(i32 %count, ...) {
entry:
  %list = alloca [4 x i64]
  call void @llvm.va_start.p0(ptr %list)
  br label %loop
loop:
  %left = phi i32 [ %count, %entry ], [ %less, %loop ]
  %before = phi double [ 0.0, %entry ], [ %after, %loop ]
  %int = va_arg ptr %list, i32
  %float = va_arg ptr %list, double
  %converted = sitofp i32 %int to double
  %both = fadd double %converted, %float
  %after = fadd double %before, %both
  %less = sub i32 %left, 1
  %ends = icmp eq i32 %less, 0
  br i1 %ends, label %done, label %loop
done:
  ret double %after
}

define internal double @thunk(i32 %count, ...) {
  call void @clobber()
  %more = add i32 %count, 1
  %result = musttail call double (i32, ...) @sum(i32 %more, ...)
  ret double %result
}

define double @forward() {
  %result = call double (i32, ...) @thunk(i32 8, i32 1, double 0.5, i32 2, double 1.0, i32 3, double 1.0, i32 4, double 1.0, i32 5, double 1.0, i32 6, double 1.0, i32 7, double 1.0, i32 8, double 1.0, i32 9, double 4.0)
  ret double %result
}

declare void @clobber()
declare void @llvm.va_start.p0(ptr)
