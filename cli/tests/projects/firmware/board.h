#define CPACR 0xe000ed88
#define SYSTICK 0xe000e010
