#include "board.h"
#include <stdint.h>

void print(const char *text);

static volatile int ticks;
volatile float gain = 3.5f;
const char unused_table[64] = {1};

void unused_function(void) { print(unused_table); }

void SysTick_Handler(void) { ticks++; }

int main(void) {
    volatile uint32_t *timer = (volatile uint32_t *)SYSTICK;
    timer[1] = 1000;
    timer[0] = 7;
    while (ticks < 3) __asm__ volatile("wfi");
    timer[0] = 0;
    print("ticked\n");
    return gain * 12;
}
