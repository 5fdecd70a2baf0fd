// As `variables.c`, with what C++ adds.
namespace space {
enum class Colour : unsigned char { Red, Green = 200 };
int counter = 5;
} // namespace space
using namespace space;

struct Base {
  virtual int get() const { return own; }
  int own = 1;
  static int shared;
  static constexpr int fixed = -4;
};
int Base::shared = 9;
struct Root { long depth = 7; };
volatile int source = 3;
thread_local int each = 41;

extern "C" __attribute__((noinline)) void mark() { asm volatile("" ::: "memory"); }

template <class T, int N> struct Box : Base, virtual Root {
  T items[N] = {4, 5};
  __attribute__((noinline)) int get() const override {
    int first = items[0] + source;
    mark();
    return first + items[1];
  }
};

struct Guard {
  int held;
  ~Guard() { mark(), source = held; }
};

__attribute__((noinline)) int fail(const int &code) {
  Guard guard{code};
  if (source) throw code;
  return 0;
}

__attribute__((noinline)) int catches(int given, Colour colour) {
  int before = given * source;
  try {
    return fail(before + 1);
  } catch (int) {
    int caught = source + 2;
    mark();
    return caught + before + given + int(colour);
  }
}

int main() {
  Box<short, 2> box;
  int offset = source + each;
  auto add = [&box, offset](int more) {
    mark();
    return box.get() + offset + more;
  };
  source = add(catches(source, Colour::Green)) + Base::fixed;
  return 0;
}
