// A vector table whose handlers are weak aliases of one default, as vendors' start-up files have it.

extern char stack_top[];
void Reset_Handler(void);
_Noreturn void fail(const char *what);

void Default_Handler(void) { fail("an exception has no handler\n"); }

#define WEAK __attribute__((weak, alias("Default_Handler")))
void NMI_Handler(void) WEAK;
void HardFault_Handler(void) WEAK;
void SVC_Handler(void) WEAK;
void PendSV_Handler(void) WEAK;
void SysTick_Handler(void) WEAK;

__attribute__((used, section(".vectors"))) static void *const vectors[16] = {
    stack_top, Reset_Handler, NMI_Handler, HardFault_Handler, [11] = SVC_Handler, [14] = PendSV_Handler, SysTick_Handler,
};
