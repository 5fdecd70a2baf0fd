/* Lua as one module, and a script that works its tables, strings, closures and floats. */
#define luai_makeseed(L) 1
#define l_randomizePivot() 1
#define LUA_CORE
#define LUA_LIB
#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcode.c"
#include "lctype.c"
#include "ldebug.c"
#include "ldo.c"
#include "ldump.c"
#include "lfunc.c"
#include "lgc.c"
#include "llex.c"
#include "lmathlib.c"
#include "lmem.c"
#include "lobject.c"
#include "lopcodes.c"
#include "lparser.c"
#include "lstate.c"
#include "lstring.c"
#include "lstrlib.c"
#include "ltable.c"
#include "ltablib.c"
#include "ltm.c"
#include "lundump.c"
#include "lvm.c"
#include "lzio.c"

static const char script[] =
    "local function fib(n) if n < 2 then return n end return fib(n - 1) + fib(n - 2) end\n"
    "local numbers, seed, words, sum = {}, 1, {}, 0.0\n"
    "for i = 1, 200000 do seed = (seed * 1103515245 + 12345) % 2147483648; numbers[i] = seed end\n"
    "table.sort(numbers, function(a, b) return a > b end)\n"
    "for i = 1, 60000 do words[#words + 1] = string.format('%d:%x', i, numbers[i]):upper() end\n"
    "local _, count = table.concat(words, ' '):gsub('%d+:(%x)', '%1')\n"
    "for i = 1, 3000000 do sum = sum + math.sqrt(i) / (1 + i % 7) end\n"
    "print(fib(30), numbers[1000], count, math.floor(sum))\n";

int main(void) {
    lua_State *lua = luaL_newstate();
    luaL_requiref(lua, "_G", luaopen_base, 1);
    luaL_requiref(lua, "string", luaopen_string, 1);
    luaL_requiref(lua, "table", luaopen_table, 1);
    luaL_requiref(lua, "math", luaopen_math, 1);
    return luaL_dostring(lua, script);
}
