/* Plain code loads the state, and the handler of every exception stores it. The core pushes a frame below the case's
   `sp` first, so `collect` puts back what lay there. */

struct __attribute__((packed)) Cells {
    uint32_t r[13], sp, lr, s[32];
    uint8_t nzcvq[5], ge[4], float_flags[4], monitor, primask, faultmask;
    uint32_t fpscr, basepri, control, other_sp, limits[2];
};

/* In the order in which the assembly code takes it. */
struct State {
    uint32_t s[32], fpscr, stacks[2], control, basepri, primask, faultmask, apsr, lr, r[13], pc;
} state;
uint32_t own_sp;
static Case *current;

#define SYSTEM(offset) (*(volatile uint32_t *)(0xe000e000 + (offset)))
#define VTOR SYSTEM(0xd08)
#define CFSR SYSTEM(0xd28)
#define FPCCR SYSTEM(0xf34)

void enter(void), leave(void);
__asm__(
    ".syntax unified\n .text\n .thumb_func\n"
    "enter: push {r3-r11, lr}\n vpush {s16-s31}\n ldr r0, =own_sp\n str sp, [r0]\n"
    "   ldr r0, =state\n vldm r0!, {s0-s31}\n ldm r0!, {r1-r8, lr}\n"
    "   vmsr fpscr, r1\n msr msp, r2\n msr psp, r3\n msr control, r4\n isb\n"
    "   msr basepri, r5\n msr primask, r6\n msr faultmask, r7\n msr apsr_nzcvqg, r8\n"
    "   clrex\n ldm r0, {r0-r12, pc}\n"
    ".thumb_func\n"
    "leave: ldr r0, =state + 4 * (32 + 9 + 4)\n stm r0, {r4-r11}\n ldr r0, =state\n vstm r0!, {s0-s31}\n"
    "   vmrs r1, fpscr\n mrs r2, msp\n mrs r3, psp\n mrs r4, control\n mrs r5, basepri\n mrs r6, primask\n stm r0, {r1-r6}\n"
    "   movs r0, #0\n vmsr fpscr, r0\n msr control, r0\n msr basepri, r0\n msr primask, r0\n"
    "   ldr r0, =own_sp\n ldr sp, [r0]\n mov r0, lr\n mrs r1, ipsr\n bl collect\n"
    /* A frame of its own takes the core back to Thread mode. */
    "   ldr r6, =1f\n mov r7, #1 << 24\n push {r0-r7}\n ldr pc, =0xfffffff9\n"
    "1: vpop {s16-s31}\n pop {r3-r11, pc}\n .ltorg\n");

void collect(uint32_t exc_return, uint32_t exception) {
    static const uint8_t trap[] = {TRAP};
    struct Cells *cells = (struct Cells *)current->cells;
    int selected = exc_return >> 2 & 1, has_floats = !(exc_return & 16);
    uint32_t *frame = (uint32_t *)state.stacks[selected], xpsr = frame[7], faults = CFSR;
    memcpy(state.r, frame, 16), state.r[12] = frame[4];
    memcpy(cells->r, state.r, sizeof cells->r);
    memcpy(cells->s, state.s, sizeof cells->s);
    cells->sp = (uint32_t)frame + (has_floats ? 104 : 32) + (xpsr >> 7 & 4), cells->other_sp = state.stacks[!selected];
    cells->lr = frame[5], current->pc = frame[6], current->context = (xpsr >> 8 & 0xfc) | (xpsr >> 25 & 3);
    for (int at = 0; at < 5; at++) cells->nzcvq[at] = xpsr >> (31 - at) & 1;
    for (int at = 0; at < 4; at++) cells->ge[at] = xpsr >> (16 + at) & 1, cells->float_flags[at] = state.fpscr >> (31 - at) & 1;
    cells->fpscr = state.fpscr << 4 >> 4, cells->control = (state.control & 1) | selected << 1 | has_floats << 2;
    cells->basepri = state.basepri, cells->primask = state.primask;
    cells->faultmask = 0; /* Or else the core would have locked up. */

    if (faults) current->event = faults == 1 << 16 ? UNDEFINED : FAULT;
    else if (exception == 11) current->event = SUPERVISOR;
    else if (current->pc == current->address) current->event = BREAKPOINT;
    CFSR = faults;
    for (uint32_t at = (uint32_t)frame; at < cells->sp; at++)
        *(uint8_t *)at = at - WINDOW < WINDOW_BYTES ? current->window[at - WINDOW] : trap[at % sizeof trap];
}

static void start(void) {
    static _Alignas(128) void (*vectors[16])(void);
    for (int at = 0; at < 16; at++) vectors[at] = leave;
    VTOR = (uint32_t)vectors;
    /* Float instructions then leave `CONTROL` alone, and no frame is filled in lazily. */
    FPCCR = 0;
}

static void run(Case *it) {
    struct Cells *cells = (struct Cells *)(current = it)->cells;
    int selected = cells->control >> 1 & 1;
    state = (struct State){.fpscr = cells->fpscr, .control = cells->control, .basepri = cells->basepri,
        .primask = cells->primask, .faultmask = cells->faultmask, .lr = cells->lr, .pc = it->pc | 1};
    state.stacks[selected] = cells->sp, state.stacks[!selected] = cells->other_sp;
    memcpy(state.r, cells->r, sizeof state.r);
    memcpy(state.s, cells->s, sizeof state.s);
    for (int at = 0; at < 5; at++) state.apsr |= (uint32_t)cells->nzcvq[at] << (31 - at);
    for (int at = 0; at < 4; at++) state.apsr |= cells->ge[at] << (16 + at), state.fpscr |= (uint32_t)cells->float_flags[at] << (31 - at);
    enter();
}
