/* What a scene's code cannot reach, how long it may run, and that it runs the same way each time. */
#include "test_script.h"

/* Runs the code as a function of time, whose allowance is soonest spent. */
static void assert_stopped(const char *part, const char *code) {
    char text[512];
    snprintf(text, sizeof text, "return { fluid = { fade = function() %s return 0 end } }", code);
    REFUSED(part, text);
}

TEST(the_outside_is_out_of_reach) {
    LOAD("assert(not (io or os or debug or package or require or load or loadfile or dofile or coroutine"
         "  or collectgarbage or setmetatable or getmetatable or warn or string.dump or ('').dump)) return {}");
    REFUSED("io is not available in scenes", "io.read()");
    REFUSED("load is not available in scenes", "load('return 1')");
    REFUSED("bytecode", "\x1bLuaT");
}

TEST(endless_loops_cannot_be_caught) {
    REFUSED(".lua:2: the script passed its limit of 100 million instructions", "\nwhile true do end");
    assert_stopped("instructions", "while true do pcall(function() while true do end end) end");
    assert_stopped("instructions", "local function spin() while true do end end xpcall(spin, spin)");
    assert_stopped("instructions", "xpcall(error, function() while true do end end)");
    assert_stopped("instructions", "local function f() pcall(f) pcall(f) end f()");
    REFUSED("stack overflow", "local function f() return 1 + f() end f()");
}

TEST(work_in_the_library_counts) {
    assert_stopped("instructions", "string.rep('', 1 << 62)");
    assert_stopped("instructions", "table.move({}, 1, 1 << 62, 1)");
    assert_stopped("instructions", "string.rep('a', 100):match(string.rep('a*', 20) .. 'b')");
    assert_stopped("instructions", "string.rep('a', 900000):find(string.rep('a', 400000) .. 'b', 1, true)");
    assert_stopped("instructions", "string.rep('a', 400000):gsub('', string.rep('%0', 400000))");
    assert_stopped("instructions", "local s = string.rep('a', 400000) while true do local both = s .. s end");
    const char *const on_vast_list[] = {"table.insert(t, 1, 0)", "table.remove(t, 1)", "table.sort(t)"};
    for (int i = 0; i < 3; i++) {
        char code[256];
        snprintf(code, sizeof code, "local t = {} for i = 50, 0, -1 do t[1 << i] = 0 end %s", on_vast_list[i]);
        assert_stopped("instructions", code);
    }
}

TEST(memory_is_bounded) {
    REFUSED("memory limit of 256 MiB", "local s, t = string.rep(('x'):rep(1000), 900), {}\n"
                                       "for i = 1, 1000 do pcall(function() t[i] = s .. i end) end return {}");
    REFUSED("for one string", "local s = 'x' while true do s = s .. s end");
    REFUSED("memory limit", "pcall(string.pack, 'c2000000000', ('x'):rep(9)) return {}");
}

TEST(ordinary_lua_works) {
    LOAD("print('not shown')\n"
         "assert(select('#', pcall(table.unpack, {1, 2})) == 3 and select(2, pcall(error, 'x')) == 'x')\n"
         "assert(select(2, xpcall(error, function(e) return e .. '!' end, 'x')) == 'x!')\n"
         "assert(select(2, xpcall(math.max, error, 1, 2)) == 2)\n"
         "assert(('3, 45'):match('(%d+), (%d+)') == '3' and ('a b'):gsub('%s+', '-') == 'a-b')\n"
         "assert(('%5.2f %s 5%%p'):format(1.5, 2) == ' 1.50 2 5%p' and utf8.len('\xc3\xa9') == 1)\n"
         "local t = {} for i = 1, 100000 do table.insert(t, i * 7919 % 100003) end\n"
         "table.insert(t, 1, -1) assert(table.remove(t, 1) == -1)\n"
         "table.sort(t) for i = 2, #t do assert(t[i - 1] < t[i]) end\n"
         "return {}");
}

TEST(order_is_fixed) {
    LOAD("local t = { b = 0, a = 0, B = 0, [2] = 0, [-1] = 0, [1.5] = 0, [true] = 0, [false] = 0 }\n"
         "local function order(...) local s = '' for k in ... do s = s .. tostring(k) .. ' ' end return s end\n"
         "assert(order(pairs(t)) == '-1 1.5 2 B a b false true ' and order(next, t) == order(pairs(t)))\n"
         "for k in pairs(t) do assert(k ~= 'b') t.b, t[k] = nil end assert(next(t) == nil)\n"
         "for n = 0, 33 do\n"
         "  local list = {} for i = 1, n do list[i] = i end\n"
         "  table.sort(list, function(a, b) return a % 3 < b % 3 end)\n"
         "  for i = 2, n do assert(list[i - 1] % 3 * 99 + list[i - 1] < list[i] % 3 * 99 + list[i]) end\n"
         "end return {}");
    REFUSED("no fixed order", "for k in pairs{ [{}] = 1, [{}] = 2 } do end");
}

TEST(addresses_stay_hidden) {
    LOAD("assert(tostring({}) == 'table' and tostring(print) == 'function' and tostring(keys{{0, 0}}) == 'userdata')\n"
         "assert(string.format('%s', sphere(1)) == 'table') return {}");
    REFUSED("%p is not available", "string.format('%-20p', 'text')");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outside_is_out_of_reach), cmocka_unit_test(endless_loops_cannot_be_caught),
        cmocka_unit_test(work_in_the_library_counts),  cmocka_unit_test(memory_is_bounded),
        cmocka_unit_test(ordinary_lua_works),          cmocka_unit_test(order_is_fixed),
        cmocka_unit_test(addresses_stay_hidden),
    };
    return cmocka_run_group_tests(tests, make_folder, remove_folder);
}
