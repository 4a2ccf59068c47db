// A struct argument that a program defines otherwise than the host does. None of this needs a GPU.

#include "rtc/sources.hpp"

#if !defined(SURI_DETAIL_GPU_COMPILER)
#include <suri/opencl.hpp>
#endif

#include <array>

namespace layout_test {

struct Inner {
    short low;
    short high;
};

struct Params {
    int count;
    float scale;
    int first;
    Inner inner[2];
    float weights[100];
    char flag;
    double bias;
};

// Types of which a structured binding fails, or tells less than all.
// clang-format off
KERNEL_AND_SOURCE(awkward,
    struct Empty {};
    struct Bits { int a : 3; int : 2; int b : 5; float f; };
    struct VolatileBits { int volatile a : 3; float f; };
    struct HoldsVolatile { VolatileBits v; int a; };
    struct Anonymous { int a; union { int i; float f; }; };
    union Either { int i; float f; };
    struct OnEmpty : Empty { int a; };
    struct Derived : OnEmpty { int f; };
    struct Private { int a; SURI_FN int get() const { return f; } private: int f; };
    struct Large { float f[10000]; int a; };
    struct Huge { float f[1000000]; int a; };
    struct FromAny { template <class T> SURI_FN constexpr FromAny(T) {} int a = 0; };
    struct FromInt { SURI_FN constexpr FromInt(int) {} int a = 0; };
    struct EndsInAny { int a; FromAny f = 1; };
    struct EndsInInt { int a; FromInt f = 1; };
    struct EndsInArray { int a; FromInt f[2] = {1, 2}; };
    struct NoAddress { int a; void operator&() const = delete; };
    struct HoldsNoAddress { NoAddress a; NoAddress f[2][3]; };
    struct __attribute__((packed)) Packed { char a; int f; };
    struct Overlaid { Empty e; int a; [[no_unique_address]] Empty g; alignas(16) int f; };
    struct Qualified { mutable int a; float const f; Either e; suri::View<float> view; suri::Vec<2> size; };
    struct Declared);
// clang-format on

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
struct Flexible {
    int count;
    float values[];
};
#pragma GCC diagnostic pop

} // namespace layout_test

namespace suri::test::layout {

using namespace layout_test;

/// What `compile` says of a program whose Params has these members, with `from` replaced.
template <class Argument = Params>
std::string verdict(auto const& place, bool inDialect, std::string const& from, std::string const& to) {
    std::string const members = detail::replaced(
        "typedef struct Inner { short low; short high; } Inner; typedef struct Params { int count; float scale; "
        "int first; Inner inner[2]; float weights[100]; char flag; double bias; } Params;",
        from, to);
    std::string const parameter =
        std::is_class_v<Argument> && !detail::AnyView<Argument> ? "Params p" : "SURI_GLOBAL Params* p";
    std::string const source =
        inDialect ? members + "SURI_KERNEL void Idle(" + parameter + ") {}"
                  : "namespace layout_test {" + members +
                        "}\n#define scale 1\nstruct Idle { SURI_FN void operator()(auto const&, auto) const {} };";
    try {
        compile<Argument>(Program{place, source}, "Idle");
        return "accepted";
    } catch (Error const& error) {
        return (error.kind() == ErrorKind::invalidArgument ? "" : "another kind: ") + std::string{error.what()};
    }
}

void checkRefused(std::string const& message, char const* words) {
    CAPTURE(message, words);
    CHECK(message.starts_with("argument 1 of Idle"));
    CHECK(detail::holds(message, words));
}

void checkNamedMembers(auto const& place, bool inDialect) {
    checkRefused(verdict(place, inDialect, "int count; float scale;", "float scale; int count;"),
                 "has count, a 4-byte integer at byte 0 here, and ");
    checkRefused(verdict<View<Params>>(place, inDialect, "short low; short high;", "short high; short low;"),
                 "inner[0].low, a 2-byte integer at byte 12 here, and inner[0].low, a 2-byte integer at byte 14");
    checkRefused(verdict<Params*>(place, inDialect, "double bias", "long bias"), "bias, an 8-byte integer");
    CHECK(verdict(place, inDialect, "char flag;", "unsigned char flag; char gap[3];") == "accepted");
}

void checkAllMembers(auto const& place) {
    checkNamedMembers(place, false);
    checkRefused(verdict(place, false, "float weights[100]", "int other[100]"), "100 4-byte integers at byte 20");
    checkRefused(verdict(place, false, "int count; float scale; int first;",
                         "Params() = default; int first : 32; float scale; int count;"),
                 "count, a 4-byte integer at byte 8");
    checkRefused(verdict<View<Params>>(place, false, "double bias;", "double bias, more;"),
                 "elements of 432 bytes here, and of 440");
    CHECK(verdict(place, false, "int first; Inner inner[2];", "union { unsigned n; float low; }; short all[4];") ==
          "accepted");
    checkRefused(verdict(place, true, "int count; float scale;", "float x; int y;"), "4-byte real at byte 0");
}

void checkAwkwardTypes(auto const& place) {
    Program const program{place, std::string{"namespace layout_test {"} + awkward +
                                     "struct Flexible; struct Params; }"
                                     "struct Idle { SURI_FN void operator()(auto const&, auto...) const {} };"};
    CHECK_NOTHROW(compile<Empty, Bits, VolatileBits*, HoldsVolatile*, Anonymous, Either, OnEmpty, Derived, Private,
                          View<Large const>, View<Huge>, EndsInAny, EndsInInt, EndsInArray, HoldsNoAddress, Packed,
                          Overlaid, Qualified*, Declared*, Flexible*, Params*, Vec<2>, View<Vec<3>>>(program, "Idle"));
}

TEST_CASE("a layout has each member's name, offset and type") {
    std::vector<detail::LayoutPart> const parts = detail::argumentTypeOf<Params>().layout;
    CHECK(detail::pathsOf(parts) == std::vector<std::string>{"", "count", "scale", "first", "inner", "inner[0].low",
                                                             "inner[0].high", "weights", "flag", "bias"});
    CHECK(parts.back().offset == offsetof(Params, bias));
    CHECK(parts.back().kind == detail::LayoutPart::Kind::real);
    CHECK(detail::argumentTypeOf<std::array<int, 2>>().layout.empty());
}

TEST_CASE("NVRTC's layout of a struct must be the host's", "[nvrtc]") {
    checkAllMembers(target("sm_90"));
    checkAwkwardTypes(target("sm_90"));
}

TEST_CASE("hipRTC's layout of a struct must be the host's", "[hiprtc][hiprtc6]") {
    checkAllMembers(target("gfx90a"));
    checkAwkwardTypes(target("gfx90a"));
}

#if !defined(SURI_DETAIL_GPU_COMPILER)

TEST_CASE("the system compiler's layout of a struct must be the host's", "[system]") {
    checkAllMembers(Device<Cpu>{});
    checkAwkwardTypes(Device<Cpu>{});
}

TEST_CASE("OpenCL's layout of a struct must be the host's", "[opencl]") {
    checkNamedMembers(Device<OpenCl>{}, true);
    CHECK(verdict(Device<OpenCl>{}, true, "inner", "other") == "accepted");
    checkRefused(verdict(Device<OpenCl>{}, true, "int count; float scale;", "float scale; int number;"),
                 "scale, a 4-byte real at byte 0");
}

#endif

} // namespace suri::test::layout
