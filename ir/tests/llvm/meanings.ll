; Each function after a `gives` line takes nothing and returns that number.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

%outer = type { i8, %inner, [3 x i16] }
%inner = type <{ i8, i32 }>
%"a name" = type { i1, i128 }

@table = internal constant [3 x i32] [i32 10, i32 -20, i32 30]
@object = global %outer { i8 1, %inner <{ i8 2, i32 305419896 }>, [3 x i16] [i16 7, i16 undef, i16 -1] }, align 2
@text = private constant [5 x i8] c"a\\\22\0A\00"
@inside = global ptr getelementptr inbounds (%outer, ptr @object, i64 0, i32 2, i64 2)
@second = alias i32, getelementptr (i8, ptr @table, i64 4)
@third = alias i32, getelementptr (i8, ptr @second, i64 4)
@relative = constant [1 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @text to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]
@wide = global i136 -340282366920938463463374607431768211457
@mask = global <8 x i1> <i1 true, i1 false, i1 true, i1 true, i1 false, i1 false, i1 false, i1 true>
@targets = constant [2 x ptr] [ptr blockaddress(@computed, %one), ptr blockaddress(@computed, %"2")]
@0 = private global { half, float, x86_fp80, fp128 } { half 1.5, float 0x36A0000000000000, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000054000000000000000 }
@mine = thread_local global [2 x i32] [i32 3, i32 4]

; gives 3212
define i64 @sizes() {
  %a = ptrtoint ptr getelementptr (%outer, ptr null, i32 1) to i64
  %b = ptrtoint ptr getelementptr (%"a name", ptr null, i32 100) to i64
  %c = add i64 %a, %b
  ret i64 %c
}

; gives 6
define i64 @unpadded_lanes() {
  ret i64 ptrtoint (ptr getelementptr (<4 x i24>, ptr null, i32 0, i32 2) to i64)
}

; gives 1
define i64 @known_at_once() {
  %literal = call i1 @llvm.is.constant.i32(i32 3)
  %address = call i1 @llvm.is.constant.p0(ptr @table)
  %allowed = call i1 @llvm.allow.runtime.check(metadata !"bounds")
  %size = call i64 @llvm.objectsize.i64.p0(ptr null, i1 false, i1 false, i1 false)
  %differ = xor i1 %literal, %address
  %both = and i1 %literal, %allowed
  %all = and i1 %differ, %both
  %wide = zext i1 %all to i64
  %sum = add i64 %wide, %size
  ret i64 %sum
}

; gives 305419895
define i64 @fields() {
  %1 = getelementptr inbounds %outer, ptr @object, i64 0, i32 1, i32 1
  %2 = load i32, ptr %1, align 1
  %3 = load ptr, ptr @inside, align 8
  %4 = load i16, ptr %3, align 2, !range !1
  %5 = sext i16 %4 to i32
  %6 = add nsw i32 %2, %5
  %7 = zext nneg i32 %6 to i64
  ret i64 %7
}

; gives -50
define i64 @aliases() {
  %1 = load i32, ptr @second
  %2 = load i32, ptr @third
  sub i32 %1, %2
  %4 = sext i32 %3 to i64
  ret i64 %4
}

; gives 170024033
define i64 @escapes() {
  %p = call ptr @llvm.load.relative.i32(ptr @relative, i32 0)
  %bytes = load i32, ptr %p, align 1
  %r = zext i32 %bytes to i64
  ret i64 %r
}

; gives -257
define i64 @wide_numbers() {
  %stored = load i136, ptr @wide
  %same = icmp eq i136 -340282366920938463463374607431768211457, %stored
  %top = ashr i136 %stored, 120
  %cut = trunc i136 %top to i64
  %r = select i1 %same, i64 %cut, i64 0
  ret i64 %r
}

; gives 141
define i64 @packed_lanes() {
  %bits = load i8, ptr @mask
  %own = bitcast <8 x i1> <i1 true, i1 false, i1 true, i1 true, i1 true, i1 false, i1 false, i1 true> to i8
  %both = and i8 %own, %bits
  %r = zext i8 %both to i64
  ret i64 %r
}

; gives 15879
define i64 @float_literals() {
  %half = load i16, ptr @0
  %float = load i32, ptr getelementptr (i8, ptr @0, i64 4)
  %long = load i8, ptr getelementptr (i8, ptr @0, i64 16)
  %quad = load i64, ptr getelementptr (i8, ptr @0, i64 32)
  %a = zext i16 %half to i64
  %b = zext i32 %float to i64
  %c = zext i8 %long to i64
  %ab = add i64 %a, %b
  %abc = add i64 %ab, %c
  %r = add i64 %abc, %quad
  ret i64 %r
}

; gives 4
define i64 @thread_locals() {
  %base = call ptr @llvm.threadlocal.address.p0(ptr @mine)
  %p = getelementptr i32, ptr %base, i32 1
  %v = load i32, ptr %p
  %r = zext i32 %v to i64
  ret i64 %r
}

define internal fastcc { i64, [2 x i8] } @swapped({ [2 x i8], {}, i64 } %x) {
  %pair = extractvalue { [2 x i8], {}, i64 } %x, 0
  %n = extractvalue { [2 x i8], {}, i64 } %x, 2
  %a = insertvalue { i64, [2 x i8] } poison, i64 %n, 0
  %b = insertvalue { i64, [2 x i8] } %a, [2 x i8] %pair, 1
  ret { i64, [2 x i8] } %b
}

; gives 1098
define i64 @aggregates() {
entry:
  %slot = alloca { i64, [2 x i8] }
  %made = call fastcc { i64, [2 x i8] } @swapped({ [2 x i8], {}, i64 } { [2 x i8] c"ab", {} zeroinitializer, i64 1000 })
  br i1 true, label %join, label %other, !prof !0
other:
  br label %join
join:
  %either = phi { i64, [2 x i8] } [ %made, %entry ], [ { i64 1, [2 x i8] zeroinitializer }, %other ]
  %chosen = select i1 false, { i64, [2 x i8] } zeroinitializer, { i64, [2 x i8] } %either
  store { i64, [2 x i8] } %chosen, ptr %slot
  %again = load { i64, [2 x i8] }, ptr %slot
  %n = extractvalue { i64, [2 x i8] } %again, 0
  %byte = extractvalue { i64, [2 x i8] } %again, 1, 1
  %wide = zext i8 %byte to i64
  %r = add i64 %n, %wide
  ret i64 %r
}

; gives 29
define i64 @used_before_defined() {
  br label %defines
uses:
  %flag = extractvalue { i64, i1 } %sum, 1
  %low = extractvalue { i64, i1 } %sum, 0
  %carry = zext i1 %flag to i64
  %loaded = load i32, ptr %folded
  %ten = zext i32 %loaded to i64
  %a = add i64 %low, %carry
  %b = add i64 %a, %ten
  %c = add i64 %b, %same
  %d = add i64 %c, %merged
  ret i64 %d
defines:
  %merged = phi i64 [ 5, %0 ]
  %sum = call { i64, i1 } @llvm.uadd.with.overflow.i64(i64 -1, i64 9)
  %folded = getelementptr i8, ptr @table, i64 0
  %same = bitcast i64 %merged to i64
  br label %uses
}

; gives 55
define i64 @loop() {
  br label %1

1:                                                ; preds = %1, %0
  %2 = phi i64 [ 0, %0 ], [ %4, %1 ]
  %3 = phi i64 [ 10, %0 ], [ %5, %1 ]
  %4 = add nuw nsw i64 %2, %3
  %5 = add nsw i64 -1, %3
  %6 = icmp slt i64 0, %5
  br i1 %6, label %1, label %7, !llvm.loop !2

7:                                                ; preds = %1
  ret i64 %4
}

; gives 8
define i64 @repeated_edges_and_constant_expressions() {
entry:
  switch i128 18446744073709551617, label %wrong [
    i128 1, label %wrong
    i128 18446744073709551617, label %join
    i128 -1, label %join
  ]
wrong:
  call void @llvm.trap()
  br label %join
join:
  %end = phi i64 [ ptrtoint (ptr @third to i64), %entry ], [ ptrtoint (ptr @third to i64), %entry ], [ 0, %wrong ]
  %r = sub i64 %end, ptrtoint (ptr @table to i64)
  ret i64 %r
}

; gives 2
define i64 @computed() {
  %target = load ptr, ptr getelementptr (ptr, ptr @targets, i64 1)
  indirectbr ptr %target, [label %one, label %"2"]
one:
  ret i64 1
"2":
  ret i64 2
}

; gives 36
define i64 @indices() {
  %count = add i8 2, 2
  %room = alloca [2 x %outer], i8 %count
  %back = sub i8 0, 1
  %one = freeze i64 1
  %p = getelementptr [2 x %outer], ptr %room, i8 %count, i8 %back, i32 2, i64 %one
  %q = getelementptr [2 x %outer], ptr %room, i64 2, i64 0, i32 2, i64 1
  %from = ptrtoint ptr %q to i32
  %to = ptrtoint ptr %p to i32
  %d = sub i32 %to, %from
  %r = sext i32 %d to i64
  ret i64 %r
}

; gives 130
define i64 @vectors() {
  %p = getelementptr [3 x i32], ptr @table, i64 0, <2 x i32> <i32 2, i32 0>
  %got = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %p, i32 4, <2 x i1> <i1 true, i1 false>, <2 x i32> splat (i32 5))
  %one = insertelement <4 x i32> poison, i32 2, i64 0
  %twos = shufflevector <4 x i32> %one, <4 x i32> poison, <4 x i32> zeroinitializer
  %spread = shufflevector <2 x i32> %got, <2 x i32> zeroinitializer, <4 x i32> <i32 1, i32 0, i32 3, i32 0>
  %back = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %spread)
  %twice = mul <4 x i32> %back, %twos
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %twice)
  %r = zext i32 %sum to i64
  ret i64 %r
}

; gives 1230
define i64 @masked_store() {
  %slot = alloca <2 x i32>
  store <2 x i32> <i32 1200, i32 1>, ptr %slot
  call void @llvm.masked.store.v2i32.p0(<2 x i32> <i32 7, i32 30>, ptr %slot, i32 4, <2 x i1> <i1 false, i1 true>)
  %v = load <2 x i32>, ptr %slot
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)
  %r = zext i32 %sum to i64
  ret i64 %r
}

; gives 27
define i64 @atomics() {
  %slot = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr nonnull %slot) #0
  store atomic i64 5, ptr %slot release, align 8
  %old = atomicrmw volatile max ptr %slot, i64 11 syncscope("singlethread") monotonic
  %pair = cmpxchg weak ptr %slot, i64 11, i64 11 acq_rel acquire, align 8
  fence seq_cst
  %seen = extractvalue { i64, i1 } %pair, 0
  %now = load atomic i64, ptr %slot unordered, align 8
  call void @llvm.assume(i1 true) [ "align"(ptr %slot, i64 8) ]
  %a = add i64 %old, %seen
  %r = add i64 %a, %now
  ret i64 %r
}

; gives 5
define i64 @library_calls() {
  %e = call <2 x double> @llvm.exp.v2f64(<2 x double> <double 0.0, double 1.5e+00>)
  %sum = call reassoc double @llvm.vector.reduce.fadd.v2f64(double -0.0, <2 x double> %e)
  %most = call double @llvm.maximumnum.f64(double 0x7FF8000000000000, double %sum)
  %r = fptosi double %most to i64
  ret i64 %r
}

; gives 6
define i64 @rotation() {
  %turned = call i8 @llvm.fshl.i8(i8 -127, i8 -127, i8 10)
  %r = zext i8 %turned to i64
  ret i64 %r
}

declare void @llvm.trap()
declare i8 @llvm.fshl.i8(i8, i8, i8)

attributes #0 = { nounwind memory(argmem: readwrite) "a-front-end's-own"="note" }

!0 = !{!"branch_weights", !"expected", i32 3, i32 1}
!1 = !{i16 -1, i16 8}
!2 = distinct !{
  !2
}
