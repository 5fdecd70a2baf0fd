/* Lua's core and its libraries that need no operating system, as one unit, with a script to run. */
#define LUA_CORE
#define LUA_LIB
#define ltable_c
#define lvm_c
#define luai_makeseed(state) 0
#define l_randomizePivot() 0
#include "lzio.c"
#include "lctype.c"
#include "lopcodes.c"
#include "lmem.c"
#include "lundump.c"
#include "ldump.c"
#include "lstate.c"
#include "lgc.c"
#include "llex.c"
#include "lcode.c"
#include "lparser.c"
#include "ldebug.c"
#include "lfunc.c"
#include "lobject.c"
#include "ltm.c"
#include "lstring.c"
#include "ltable.c"
#include "ldo.c"
#include "lvm.c"
#include "lapi.c"
#include "lauxlib.c"
#include "lbaselib.c"
#include "lcorolib.c"
#include "lstrlib.c"
#include "ltablib.c"

static const char script[] =
    "local memo = setmetatable({[0] = 0, 1}, {__index = function(t, n) t[n] = t[n - 1] + t[n - 2] return t[n] end})\n"
    "local composite, primes = {}, {}\n"
    "for n = 2, 1000 do\n"
    "  if not composite[n] then primes[#primes + 1] = n for m = n * n, 1000, n do composite[m] = true end end\n"
    "end\n"
    "table.sort(primes, function(a, b) return a % 10 < b % 10 or a % 10 == b % 10 and a > b end)\n"
    "assert(primes[1] == 991 and primes[#primes] == 19)\n"
    "local terms = coroutine.wrap(function() for k = 0, 30 do coroutine.yield((-3) ^ -k / (2 * k + 1)) end end)\n"
    "local sum = 0 for _ = 0, 30 do sum = sum + terms() end\n"
    "assert(select(2, pcall(error, 'caught', 0)) == 'caught' and not pcall(function() return {} .. 1 end))\n"
    "assert(-7 // 2 == -4 and -7 % 3 == 2 and 1 << 63 == -0x7fffffffffffffff - 1 and 2^53 | 0 == 1 << 53)\n"
    "assert(string.unpack('>i3', string.pack('>i3', -70000)) == -70000)\n"
    "assert(load(string.dump(function(x) return x * 6 end))(7) == 42)\n"
    "for i = 1, 5000 do local garbage = {tostring(i):rep(3)} end collectgarbage()\n"
    "print(memo[18], #primes, ('%.9f'):format(sum * 12 ^ 0.5), (('a b c'):upper():gsub('%s', '-')))\n";

int main(void) {
    lua_State *state = luaL_newstate();
    luaL_requiref(state, "_G", luaopen_base, 1);
    luaL_requiref(state, "coroutine", luaopen_coroutine, 1);
    luaL_requiref(state, "string", luaopen_string, 1);
    luaL_requiref(state, "table", luaopen_table, 1);
    if (luaL_dostring(state, script)) return puts(lua_tostring(state, -1)), 1;
    lua_close(state);
    return 0;
}
