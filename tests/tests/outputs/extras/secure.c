/* The secure side: an entry function, and calls of non-secure code. `board.c` is the other side. */
#include <arm_cmse.h>
#define ENTRY __attribute__((cmse_nonsecure_entry))
#define OUT __attribute__((cmse_nonsecure_call))
volatile unsigned secret = 0x5ec2e700;
void spread(unsigned secret);

ENTRY unsigned narrow(unsigned char x) { spread(secret); return x + 1; }
ENTRY double mixed(float x, int y) { spread(secret); return x + y; }

int with_integers(int (OUT *callee)(int, int)) {
  unsigned kept = secret;
  spread(secret);
  return callee(3, 4) + (kept == secret);
}

int with_floats(float (OUT *callee)(float, int)) {
  float kept = secret;
  spread(secret);
  return callee(2.5f, 4) * 2 + (kept == (float)secret);
}

int is_non_secure(void *address) { return !cmse_TT(address).flags.secure && cmse_TTA(address).flags.nonsecure_readwrite_ok; }
