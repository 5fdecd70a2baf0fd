; A prefetch is the instruction for its locality, or nothing where there is none.
; run: @null() = 1
; asm x86-64 @each:
;|  prefetchnta byte ptr [rdi]
;|  prefetcht2 byte ptr [rdi]
;|  prefetcht1 byte ptr [rdi]
;|  prefetcht0 byte ptr [rdi]
;|  ret
; asm cortex-a53 @each:
;|  prfm pldl1strm, [x0]
;|  prfm pldl3keep, [x0]
;|  prfm pstl2keep, [x0]
;|  prfm pldl1keep, [x0]
;|  prfm plil1keep, [x0]
;|  ret
; asm cortex-m4 @each:
;|  pld [r0]
;|  pld [r0]
;|  pld [r0]
;|  pld [r0]
;|  pli [r0]
;|  bx lr

define void @each(ptr %p) {
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 0, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 1, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 1, i32 2, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 0)
  ret void
}

define i32 @null() {
  call void @each(ptr null)
  ret i32 1
}

declare void @llvm.prefetch.p0(ptr, i32, i32, i32)
