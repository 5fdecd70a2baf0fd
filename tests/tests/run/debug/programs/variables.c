// Each variable has a value before a `mark` can see it, so that two builds print the same.
#include <stdbool.h>

struct point { int x; short y; char tag; };
struct flags { unsigned low : 3; int high : 7; bool set; };
struct large { long long words[6]; };
union either { unsigned bits; float real; };
typedef enum { RED, GREEN = -2, BLUE = 70 } colour;
struct node { int item; const struct node *next; };

volatile int source = 3, sink;
struct flags global = {5, -9, true};
static const char *names[2] = {"first", "second"};
const struct node last = {2, 0}, list = {1, &last};

__attribute__((noinline)) void mark(void) { __asm__ volatile("" ::: "memory"); }
__attribute__((noinline)) void keep(const void *kept) { __asm__ volatile("" ::"r"(kept) : "memory"); }

static inline int square(int side) {
  int area = side * side;
  mark();
  return area + side;
}

// It is weak, so that its caller passes what it does not use.
__attribute__((weak)) long long arguments(char a, bool b, long long c, float d, double e, float f, struct point g, int h,
                                          unsigned short i, int j, struct large k, int unused) {
  mark();
  return a + b + c + (long long)(d + e + f) + g.x + g.y + g.tag + h + i + j + k.words[5];
}

__attribute__((noinline)) int loops(int count, const char *text) {
  int total = 0;
  for (int outer = 0; outer < count; outer++) {
    long long wide = (long long)source << (33 + outer);
    for (int inner = 0; inner < 2; inner++) {
      total += square(inner + outer - source);
      {
        int count = total * source;
        total += count + (int)(wide >> 34);
        mark();
      }
    }
  }
#pragma nounroll
  for (int counted = 0; counted < 3; counted++) mark();
  return total + text[0];
}

__attribute__((noinline)) int memory(int seed) {
  static int calls;
  struct point at = {seed, -2, 'p'};
  _Alignas(64) int aligned[2] = {seed, ++calls};
  keep(aligned);
  {
    int first[5] = {1, 2, 3, 4, seed};
    keep(first);
    mark();
  }
  {
    short second[6] = {6, 5, 4, 3, 2, seed};
    keep(second);
    at.y = second[5];
    mark();
  }
  return at.x + at.y;
}

__attribute__((noinline)) int sized(int length) {
  int values[length];
  for (int at = 0; at < length; at++) values[at] = at * source;
  mark();
  keep(values);
  return length;
}

__attribute__((noinline)) int kinds(int seed) {
  colour shade = seed > 2 ? GREEN : BLUE;
  union either both = {.real = seed};
  bool odd = seed & 1;
  signed char small = -seed;
  double half = seed / 2.0;
  const char *name = names[odd];
  const struct node *head = &list;
  mark();
  keep(name);
  return shade + both.bits + odd + small + (int)half + head->item + global.high;
}

int main(void) {
  sink = arguments(source + 'a', source, -7ll << 35 | source, source / 2.f, source / 4., source * 1.25f,
                   (struct point){source, 8, 'z'}, -source, source << 14, 10 + source, (struct large){{1, 2, 3, 4, 5, source}}, 12);
  sink = loops(source, names[source & 1]) + memory(source) + sized(source) + kinds(source);
  return 0;
}
