struct Shape {
    virtual ~Shape();
    virtual double area() const = 0;
};

struct Negative {
    double side;
};

// The library and the program must agree on one copy of this.
inline int made = 0;

Shape *square(double side);
const char *title();
int visits();
