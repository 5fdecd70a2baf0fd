#include "shapes.h"
#include <cstdio>

struct Owner {
    Shape *shape;
    ~Owner() {
        std::printf("area %g, ", shape->area());
        delete shape;
    }
};

int main() {
    try {
        Owner first{square(1.5)}, second{square(-2)};
    } catch (const Negative &error) {
        std::printf("refused %g, ", error.side);
    }
    visits();
    std::printf("made %d, tally %d, %s\n", made, visits(), title());
}
