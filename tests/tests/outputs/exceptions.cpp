// Exceptions through cleanups, catches and shared inline functions. `main` gives 0 if all goes as it should.
#define KEEP __attribute__((noinline))
inline volatile int trail;

struct Guard {
    int digit;
    ~Guard() { trail = trail * 10 + digit; }
};
struct Base { int code; };
struct Derived : Base {};

template <typename T> KEEP void raise(T value) { throw value; }

KEEP inline void pick(int kind) {
    Guard guard{1};
    switch (kind) {
    case 0: raise(7);
    case 1: raise(Derived{{8}});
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

int main() {
    const int expected[] = {7, 108, -2, -3, -4, 500};
    for (volatile int kind = 0; kind < 6; kind = kind + 1) {
        trail = 0;
        if (outer(kind) != expected[kind] || trail != 12) return kind + 1;
    }
    return 0;
}
