// Enters each handler as an exception would, in a privileged mode, and checks that it changes no register and no flag.
static volatile int count, where;

__attribute__((noinline)) static void work(volatile int *local) {
    __asm__ volatile(".irp n, 0, 1, 2, 3, 12\n mov r\\n, #99\n .endr\n cmp r0, r0" ::: "r0", "r1", "r2", "r3", "r12", "cc");
    where |= (int)local & 7;
    count++;
}

#define HANDLER(name, kind, mode, body) __attribute__((interrupt(kind), target(mode))) void name(void) { body; }
#define CALLS _Alignas(8) volatile int local[2]; work(local)
HANDLER(irq, "IRQ", "arm", CALLS) HANDLER(fiq, "FIQ", "arm", count++) HANDLER(call, "SWI", "arm", CALLS)
HANDLER(thumb_irq, "IRQ", "thumb", CALLS) HANDLER(thumb_undefined, "UNDEF", "thumb", count++)

// The return address is `ahead` bytes past where the handler must return to, and the stack is not aligned.
__attribute__((naked, target("arm"))) static int enter(void (*handler)(void), int ahead) {
    __asm__("push {r0, r4-r11, lr}\n push {r0}\n adr lr, 1f\n add lr, lr, r1\n"
            "msr apsr_nzcvq, #0x80000000\n mrs r0, cpsr\n msr spsr_fsxc, r0\n"
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\n mov r\\n, #\\n\n .endr\n"
            "ldr pc, [sp]\n udf #0\n"
            "1: b 2f\n udf #0\n 2: movpl r0, #1\n"
            ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\n cmp r\\n, #\\n\n bne 3f\n .endr\n"
            "3: movne r0, #1\n add sp, #8\n pop {r4-r11, pc}");
}

int main(void) {
    int changed = enter(irq, 4) | enter(fiq, 4) | enter(call, 0) | enter(thumb_irq, 4) | enter(thumb_undefined, 0);
    return changed || where != 0 || count != 5;
}
