// Exceptions through cleanups, catches and shared inline functions. `main` gives 0 if all goes as it should.
#define KEEP __attribute__((noinline))
inline volatile int trail;

struct Guard {
    int digit;
    ~Guard() { trail = trail * 10 + digit; }
};
struct Base { int code; };
struct Derived : Base { Derived(int code) : Base{code} {} };

template <typename T> KEEP void raise(T value) { throw value; }

KEEP inline void pick(int kind) {
    Guard guard{1};
    switch (kind) {
    case 0: raise(7);
    case 1: raise(Derived(8));
    case 2: raise(2.5);
    case 3: raise('c');
    case 4: raise(9L);
    }
}

KEEP static int inner(int kind, int kept) {
    Guard guard{2};
    try {
        pick(kind);
    } catch (const Base &base) {
        return base.code + kept;
    } catch (int number) {
        return number + kept;
    }
    return kept;
}

KEEP static int outer(int kind) {
    try {
        try {
            return inner(kind, kind * 100);
        } catch (char) {
            throw;
        } catch (double) {
            return -2;
        }
    } catch (long) {
        return -4;
    } catch (...) {
        return -3;
    }
}

namespace std { void (*set_unexpected(void (*)()))(); }

// Inlined, so that one pad has two filters with a catch between them.
static void narrow(int kind) throw(int, char, double) { pick(kind); }
static void wide(int kind) throw(char, long, int) {
    try {
        narrow(kind);
    } catch (double) {
        raise(5L);
    }
}

KEEP static int filtered(int kind) {
    try {
        wide(kind);
    } catch (int number) {
        return number;
    } catch (long number) {
        return number;
    } catch (char letter) {
        return letter;
    }
    return 0;
}

int main() {
    std::set_unexpected([] { throw -1; });
    const int passed[] = {7, -1, 5, 'c', -1, 0};
    for (volatile int kind = 0; kind < 6; kind = kind + 1) {
        if (filtered(kind) != passed[kind]) return kind + 11;
    }
    const int expected[] = {7, 108, -2, -3, -4, 500};
    for (volatile int kind = 0; kind < 6; kind = kind + 1) {
        trail = 0;
        if (outer(kind) != expected[kind] || trail != 12) return kind + 1;
    }
    return 0;
}
