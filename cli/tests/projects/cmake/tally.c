static _Thread_local int count;
static int step;

__attribute__((constructor)) static void start(void) { step = 10; }

int tally(void) { return count += step; }
