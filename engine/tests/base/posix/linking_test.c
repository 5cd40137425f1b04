/* What the program takes from the system. A sanitizer's runtime or an emulator would stand in the way. */
#include "tests/support/harness.h"

static void find_plain_program(void) {
    if (test_run("cp \"$(command -v diorama)\" program && readelf -d program >headers && ! grep 'san\\.so' "
                 "headers")
            .status)
        skip();
}

/* IEEE 754 leaves these no choice of result. Any other needs a definition in base/elementary. */
static void it_takes_only_exact_maths(void **state) {
    const char *exact = "(ceil|floor|trunc|l*round|l*rint|nearbyint|sqrt|fabs|fmod|remainder|fmin|fmax|fma|"
                        "frexp|ldexp|scalbn|modf|nextafter|copysign|i?logb)f?";
    find_plain_program();
    test_run_ok("names() { nm -D --format=just-symbols \"$@\" | cut -d@ -f1; };"
                "names --defined-only \"$(cc -print-file-name=libm.so.6)\" >maths;"
                "names --undefined-only program | grep -Fxf maths >taken && grep -x fmod taken");
    assert_string_equal(test_run("grep -Evx '%s' taken", exact).out, "");
}

static void it_starts_with_only_the_c_runtime(void **state) {
    find_plain_program();
    assert_contains(test_read("headers"), "[libc.so");
    assert_string_equal(test_run("grep NEEDED headers | grep -Ev '\\[(lib[cm]\\.so|ld-)'").out, "");
}

static void a_packed_copy_holds_every_library_that_it_may_load(void **state) {
    find_plain_program();
    test_write("demo/main.scn", "end\n");
    test_run_ok("cd demo; 7z a parts.7z main.scn; diorama pack . --exe -o ../game");
    test_run_ok(
        "strings program | grep -xE 'lib[A-Za-z0-9_.+-]+\\.so(\\.[0-9a-z.]+)?' >named; grep SDL2 named");
    assert_string_equal(test_run("for name in $(grep -Ev '^lib(c|m|fontconfig)\\.' named); do"
                                 "  grep -qF \".diorama/libraries/$name\" game || echo $name; done")
                            .out,
                        "");
}

DIO_SUITE(linking, cmocka_unit_test(it_takes_only_exact_maths),
          cmocka_unit_test(it_starts_with_only_the_c_runtime),
          cmocka_unit_test(a_packed_copy_holds_every_library_that_it_may_load))
