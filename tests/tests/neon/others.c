/* The intrinsics of the IR that no C intrinsic comes down to. */
#include <arm_neon.h>
#include <stdio.h>

uint64_t get_fpsr(void) __asm__("llvm.aarch64.get.fpsr");
void set_fpsr(uint64_t) __asm__("llvm.aarch64.set.fpsr");
uint64_t get_fpcr(void) __asm__("llvm.aarch64.get.fpcr");
void set_fpcr(uint64_t) __asm__("llvm.aarch64.set.fpcr");
int64_t nearest_long(float) __asm__("llvm.aarch64.neon.fcvtas.i64.f32");
uint32_t upper_word(double) __asm__("llvm.aarch64.neon.fcvtpu.i32.f64");

volatile int8_t byte = 100;
volatile uint64_t word = 0x123456789abcdef1;
volatile double real = 2.5;

int main(void) {
  set_fpsr(0);
  uint64_t before = get_fpsr();
  byte = vqadd_s8(vdup_n_s8(byte), vdup_n_s8(byte))[3];
  uint64_t after = get_fpsr();
  set_fpcr(1 << 22);
  printf("%lx %lx %lx %d\n", before, after, get_fpcr(), byte);
  printf("%ld %u\n", nearest_long(real * 1e12), upper_word(real));
  printf("%x %x %x %x\n", __builtin_arm_crc32b(1, word), __builtin_arm_crc32h(2, word), __builtin_arm_crc32w(3, word),
         __builtin_arm_crc32d(4, word));
  printf("%x %x %x %x\n", __builtin_arm_crc32cb(1, word), __builtin_arm_crc32ch(2, word),
         __builtin_arm_crc32cw(3, word), __builtin_arm_crc32cd(4, word));
}
