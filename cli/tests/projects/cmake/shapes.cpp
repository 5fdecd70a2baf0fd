#include "shapes.h"

extern "C" int tally();

struct Square : Shape {
    double side;
    explicit Square(double side) : side(side) {
        if (side < 0) throw Negative{side};
        made++;
    }
    double area() const override { return side * side; }
};

Shape::~Shape() = default;
Shape *square(double side) { return new Square(side); }
const char *title() { return TITLE; }
int visits() { return tally(); }
