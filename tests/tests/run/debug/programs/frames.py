# At each call of `mark`, prints every variable of every frame: a line each, with the stop, the function and the name.
import gdb

gdb.execute("set print address off")
gdb.execute("set print static-members off")
gdb.execute("set print symbol off")
gdb.execute("set print frame-arguments none")


def variables(frame):
    block, seen = frame.block(), set()
    while True:
        for symbol in block:
            if (symbol.is_variable or symbol.is_argument) and symbol.name not in seen:
                seen.add(symbol.name)
                yield symbol
        if block.function:
            return
        block = block.superblock


def shown(symbol, frame):
    try:
        value = symbol.value(frame)
        if value.type.code == gdb.TYPE_CODE_ARRAY and value.type.sizeof == 0:
            return "<optimized out>"  # Its length is.
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_PTR and "char" not in str(value.type):
            value = value.dereference() if not value.is_optimized_out and int(value) else value
        return str(value).replace("\n", " ")
    except gdb.error as error:
        return "<optimized out>" if "optimized out" in str(error) else f"<{error}>"


class Mark(gdb.Breakpoint):
    def stop(self):
        frame = gdb.newest_frame().older()
        while frame and frame.function():
            frame.select()
            name = frame.name().replace(" ", "")
            print(f"@{self.hit} {name} .line = {frame.find_sal().line}")
            for symbol in variables(frame):
                print(f"@{self.hit} {name} {symbol.name} = {shown(symbol, frame)}")
            frame = frame.older() if name.split("::")[-1] != "main" else None
        self.hit += 1
        return False


Mark("mark").hit = 0
