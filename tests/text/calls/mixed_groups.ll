; An array whose members need both banks of registers is no one group.
; run: @mixed(5, 1.5, 10.0) = 16.5

define internal double @sum([1 x { i64, double }] %pair, double %first, double %second) {
  %n = extractvalue [1 x { i64, double }] %pair, 0, 0
  %x = extractvalue [1 x { i64, double }] %pair, 0, 1
  %y = sitofp i64 %n to double
  %a = fadd double %x, %y
  %b = fadd double %a, %second
  ret double %b
}

define double @mixed(i64 %n, double %x, double %y) {
  %half = insertvalue [1 x { i64, double }] undef, i64 %n, 0, 0
  %pair = insertvalue [1 x { i64, double }] %half, double %x, 0, 1
  %sum = call double @sum([1 x { i64, double }] %pair, double 0.0, double %y)
  ret double %sum
}
