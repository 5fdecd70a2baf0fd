# Runs `tagged` an instruction at a time. The low byte of each variable `vN` is always N.
import gdb

right = unknown = 0
gdb.execute("break *tagged")
gdb.execute("continue")
gdb.execute("delete")
gdb.execute("set suppress-cli-notifications on")
while gdb.newest_frame().name() != "main":
    frame = gdb.newest_frame()
    while frame.name() != "main":
        block = frame.block()
        while block:
            for symbol in block:
                value = symbol.value(frame) if symbol.name[0] == "v" else None
                if value is None:
                    continue
                elif value.is_optimized_out:
                    unknown += 1
                elif int(float(value) if value.type.code == gdb.TYPE_CODE_FLT else value) & 255 == int(symbol.name[1:]):
                    right += 1
                else:
                    print(f"@wrong {symbol.name} = {value} at {frame.pc():#x}")
            block = None if block.function else block.superblock
        frame = frame.older()
    gdb.execute("stepi", to_string=True)
print(f"@right {100 * right // (right + unknown)}")
