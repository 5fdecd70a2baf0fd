; The x87's format is computed, passed, returned and handed on by a jump, in a frame with a canary.
; only: x86_64 i686
; run: @mixed(7, 2.0, 0.5) = 3.5, 1

define internal x86_fp80 @halve(x86_fp80 %x, x86_fp80 %by) {
  %half = fdiv x86_fp80 %x, %by
  ret x86_fp80 %half
}

define internal x86_fp80 @swapped(x86_fp80 %by, x86_fp80 %x) {
  %result = musttail call x86_fp80 @halve(x86_fp80 %x, x86_fp80 %by)
  ret x86_fp80 %result
}

define { double, i1 } @mixed(i32 %n, double %two, float %small) sspreq {
  %a = sitofp i32 %n to x86_fp80
  %b = fpext double %two to x86_fp80
  %c = fpext float %small to x86_fp80
  %square = fmul x86_fp80 %a, %a
  %root = call x86_fp80 @llvm.sqrt.f80(x86_fp80 %square)
  %more = fadd x86_fp80 %root, %c
  %same = fsub x86_fp80 %more, %c
  %half = call x86_fp80 @swapped(x86_fp80 %b, x86_fp80 %same)
  %is_less = fcmp olt x86_fp80 %half, %a
  %result = fptrunc x86_fp80 %half to double
  %first = insertvalue { double, i1 } poison, double %result, 0
  %both = insertvalue { double, i1 } %first, i1 %is_less, 1
  ret { double, i1 } %both
}

declare x86_fp80 @llvm.sqrt.f80(x86_fp80)
