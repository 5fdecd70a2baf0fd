target datalayout = "e-p:32:32-i64:64-v128:64:128-a:0:32-n32-S64"
target triple = "made-up"
module asm ".globl mark"
module asm "mark:\09.byte 1"

$shared = comdat any

@type = external constant ptr
@maybe = extern_weak global i32
@zeros = common hidden global [4 x i64] zeroinitializer, align 8
@"\01odd name" = linkonce_odr dso_local unnamed_addr constant i16 258, section ".mine", comdat($shared)
@copy = available_externally global i8 1
@llvm.used = appending global [1 x ptr] [ptr @zeros], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @shared, ptr null }]

declare signext i8 @narrow(i16 zeroext, ...) cold
declare i32 @setjmp(ptr) #2
declare i32 @personality(...)

define linkonce_odr void @shared() #1 comdat align 16 {
  %buffer = alloca [8 x i8]
  %again = call i32 @setjmp(ptr %buffer)
  %pair = call { i32, i32 } asm sideeffect "op $0, $1", "=r,=r,0,~{memory}"(i32 %again)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %buffer, ptr align 8 @zeros, i64 8, i1 true)
  call void @llvm.ubsantrap(i8 7)
  unreachable
}

define arm_aapcs_vfpcc void @passes(ptr sret(i64) %out, ptr byval({ i8, i64 }) %in, [2 x i32] alignstack(8) %words, { float, float } %floats) #0 {
  %r = tail call i8 (i16, ...) @narrow(i16 1, [2 x i32] %words)
  ret void
}

define i32 @catches(i1 %flag) #0 personality ptr @personality !dbg !6 {
    #dbg_value(i1 %flag, !{}, !DIExpression(), !8)
  br i1 %flag, label %try, label %done, !dbg !8, !prof !10
try:
  invoke void @shared()
          to label %done unwind label %pad, !dbg !9
pad:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr @type
          filter [0 x ptr] zeroinitializer
  %selector = extractvalue { ptr, i32 } %caught, 1
  %wanted = call i32 @llvm.eh.typeid.for.p0(ptr @type)
  %ours = icmp eq i32 %selector, %wanted
  br i1 %ours, label %done, label %on
on:
  resume { ptr, i32 } %caught
done:
  %r = phi i32 [ 0, %0 ], [ ptrtoint (ptr @maybe to i32), %try ], [ 2, %pad ]
  ret i32 %r, !dbg !DILocation(line: 0, scope: !6)
}

attributes #0 = { ssp "target-cpu"="usual" "target-features"="+a" "frame-pointer"="non-leaf" }
attributes #1 = { ssp minsize noredzone "target-cpu"="other" "disable-tail-calls"="false" }
attributes #2 = { returns_twice }

!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !4, producer: "a compiler", emissionKind: FullDebug)
!4 = !DIFile(filename: "main.cpp", directory: "/src")
!5 = !DIFile(filename: "a (b), c.h", directory: "")
!6 = distinct !DISubprogram(name: "catches<int>", scope: !4, file: !4, line: 2, scopeLine: 3, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !3)
!7 = distinct !DILexicalBlock(scope: !6, file: !5, line: 9)
!8 = !DILocation(line: 4, column: 7, scope: !6)
!9 = !DILocation(line: 10, scope: !7, inlinedAt: !8)
!10 = !{!"branch_weights", i32 1, i32 3}
