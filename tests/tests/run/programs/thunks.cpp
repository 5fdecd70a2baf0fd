// A second base's virtual functions are reached by thunks, which pass on all arguments with `musttail`.
#include <stdarg.h>

struct Many { long words[20]; };
struct First { virtual void pad() {} long first = 1; };
struct Second {
    virtual double sum(int count, ...) = 0;
    virtual Many fill(int count, ...) = 0;
    virtual long pick(Many many, int at) = 0;
};

struct Both : First, Second {
    double sum(int count, ...) override;
    Many fill(int count, ...) override;
    long pick(Many many, int at) override;
};

double Both::sum(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = first;
    while (count--) sum += va_arg(list, int), sum += va_arg(list, double);
    return sum;
}

Many Both::fill(int count, ...) {
    va_list list;
    va_start(list, count);
    Many many = {{first}};
    while (count) many.words[count--] = va_arg(list, long);
    return many;
}

long Both::pick(Many many, int at) { return many.words[at] + first; }

int main() {
    Both both;
    Second *volatile second = &both;
    if (second->sum(9, 1, .5, 2, .5, 3, .5, 4, .5, 5, .5, 6, .5, 7, .5, 8, .5, 9, .25) != 50.25) return 1;
    Many many = second->fill(3, 30L, 20L, 10L);
    return many.words[0] == 1 && many.words[1] == 10 && second->pick(many, 3) == 31 ? 0 : 2;
}
