/* For QEMU's MPS2 AN505: makes some memory non-secure, and there runs code that notes all the registers that it can see. */
#include <string.h>
#define AT(address) (*(volatile unsigned *)(address))
#define SECRET 0x5ec2e700
#define OUTSIDE 0x28200000
unsigned narrow(unsigned);
double mixed(float, int);
int with_integers(void *), with_floats(void *), is_non_secure(void *);

#ifdef __ARM_FP
#define FLOATS(text) text
#define NO_FLOATS(text)
#else
#define FLOATS(text)
#define NO_FLOATS(text) text
#endif

/* `note` stores r0 to r12, s0 to s31, APSR and FPSCR below the stack pointer, and changes every register that it need not restore. */
extern char note[], note_end[];
asm(".syntax unified\n.thumb\n.text\n.p2align 2\n"
    "note: push {r0-r12, lr}\n mrs r2, apsr\n" FLOATS("vmrs r3, fpscr\n vpush {s0-s31}\n push {r2, r3}\n add sp, #136\n")
    NO_FLOATS("sub sp, #128\n push {r2, r3}\n add sp, #136\n") "add sp, #56\n"
    "adds r0, r1\n" FLOATS("vadd.f32 s0, s0, s0\n vmov s16, r0\n") "movs r4, #0\n mov r8, r4\n mov r11, r4\n bx lr\n"
    "note_end:\n"
    ".global spread\n.thumb_func\nspread: mvn r1, #0\n msr apsr_nzcvq, r1\n"
    FLOATS("ldr r1, =0xf000009f\n vmsr fpscr, r1\n .irp n, 0, 1, 2, 3, 4, 5, 6, 7\n vmov d\\n, r0, r0\n .endr\n")
    "mov r1, r0\n mov r2, r0\n mov r3, r0\n mov r12, r0\n bx lr\n .ltorg\n"
    /* Calls `caller(callee)` with the secret in each register that it must preserve. */
    ".thumb_func\nfill: push {r3-r11, lr}\n ldr r3, =0x5ec2e700\n .irp n, 4, 5, 6, 7, 8, 9, 10, 11\n mov r\\n, r3\n .endr\n"
    FLOATS("vpush {d8-d15}\n .irp n, 8, 9, 10, 11, 12, 13, 14, 15\n vmov d\\n, r3, r3\n .endr\n") "blx r1\n"
    FLOATS("vpop {d8-d15}\n") "pop {r3-r11, pc}\n .ltorg\n"
    /* Calls an entry function with r0 to r2 from `arguments`, and then stores r0 to r3, r12, APSR, FPSCR and s0 to s15 there. */
    ".thumb_func\nenter: push {r4, lr}\n mov r4, r1\n mov r3, r0\n ldm r4, {r0-r2}\n" FLOATS("vmov s0, r2\n") "blx r3\n"
    "stm r4!, {r0-r3, r12}\n mrs r2, apsr\n" FLOATS("vmrs r3, fpscr\n") "stm r4!, {r2, r3}\n" FLOATS("vstm r4, {s0-s15}\n")
    "pop {r4, pc}\n");
void enter(void *entry, unsigned *arguments);
int fill(void *callee, int (*caller)(void *));

/* Takes APSR and FPSCR. The former must hold only the top bits of an address that the other side knows. */
static int leaks_flags(const volatile unsigned *flags, unsigned known) { return (flags[0] ^ known) >> 27 FLOATS(|| flags[1] & 0xf000009f); }

static int leaks(const volatile unsigned *words, int count) {
  while (count--) if (words[count] == SECRET) return 1;
  return 0;
}

int main(void) {
  /* The upper half of SSRAM 2 and 3 is behind the third protection controller. Region 0 of the SAU covers its start. */
  AT(0x58009018) = 0, AT(0x5800901c) = -1;
  AT(0xe000edd8) = 0, AT(0xe000eddc) = OUTSIDE, AT(0xe000ede0) = OUTSIDE + 0xfe0 | 1, AT(0xe000edd0) = 1;
  AT(0xe000ed8c) = 0xc00, AT(0xe002ed88) = 0xf00000, AT(0xe000ef34) |= 1 << 26;
  asm volatile("dsb\n isb\n msr msp_ns, %0" : : "r"(OUTSIDE + 0x1000));
  memcpy((void *)OUTSIDE, note, note_end - note);
  const volatile unsigned *seen = (unsigned *)(OUTSIDE + 0x1000) - 46;
  if (!is_non_secure((void *)OUTSIDE) || is_non_secure(note)) return 1;
  if (fill((void *)OUTSIDE + 1, with_integers) != 8 || leaks(seen, 46) || leaks_flags(seen - 2, OUTSIDE) || seen[32] != 3) return 2;
  int doubled = fill((void *)OUTSIDE + 1, with_floats);
  if (FLOATS(doubled != 11 ||) leaks(seen, 46) || leaks_flags(seen - 2, OUTSIDE)) return 3;
  unsigned after[23] = {0x1205};
  enter(narrow, after);
  if (after[0] != 6 || leaks(after, 23) || leaks_flags(after + 5, (unsigned)enter)) return 4;
  enter(mixed, after);
  return leaks(after, 23) || leaks_flags(after + 5, (unsigned)enter) || mixed(1.5f, 2) != 3.5 ? 5 : 0;
}
