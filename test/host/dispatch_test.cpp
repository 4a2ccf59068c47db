#include "support/device.hpp"
#include "support/mock_api.hpp"

#include <cstdlib>

namespace suri::test::dispatch_test {

/// Sets an environment variable for its lifetime.
class Variable {
public:
    Variable(char const* name, char const* value) : name_{name} {
        if (char const* const previous = std::getenv(name))
            previous_ = previous;
        setenv(name, value, 1);
    }

    Variable(Variable const&) = delete;
    Variable& operator=(Variable const&) = delete;
    ~Variable() { setenv(name_, previous_.c_str(), 1); }

private:
    char const* name_;
    std::string previous_;
};

/// An API on a machine that lacks its driver.
struct Absent : Mock {
    static constexpr char const* name = "absent";
    static Result deviceCount(int&) { return 35; }
};

template <class... Apis>
std::string chosenBy(char const* request) {
    Variable const variable{"SURI_DEVICE", request};
    return dispatch<Apis...>([](auto device) {
        return decltype(device)::Api::name + std::to_string(device.index()) + " " + device.properties().architecture;
    });
}

TEST_CASE("with no request, dispatch takes the best device of the first API that has any") {
    CHECK(chosenBy<Absent, Mock, Cpu>("") == "mock1 sm_90");
    CHECK(chosenBy<Absent, Cpu>(" ") == "cpu0 cpu");
    CHECK(errorOf([] { chosenBy<Absent>(""); }).kind() == ErrorKind::noDevice);
}

TEST_CASE("SURI_DEVICE is understood as people write it") {
    auto const chosen = chosenBy<Absent, Mock, Cpu>;
    CHECK(chosen("mock") == "mock1 sm_90");
    CHECK(chosen("mock:0") == "mock0 sm_90");
    CHECK(chosen(" Mock : 2 ") == "mock2 sm_90");
    CHECK(chosen("CPU") == "cpu0 cpu");
    CHECK(chosen("cpu:0") == "cpu0 cpu");
    CHECK(chosen("cpu:MI300X") == "cpu0 gfx942");
    CHECK(chosen("cpu:gfx90a:xnack-") == "cpu0 gfx90a");
    CHECK(chosen("cpu:9.0") == "cpu0 sm_90");
}

TEST_CASE("a SURI_DEVICE that cannot be had is an error that says why, never a fallback") {
    std::pair<char const*, char const*> const cases[] = {
        {"cuda", "built for absent, mock, cpu"}, {":0", "built for"},
        {"absent", "the mock failed"},           {"mock:3", "there are 3"},
        {"mock:-1", "a device's number"},        {"mock:4294967296", "a device's number"},
        {"mock:sm_90", "a device's number"},     {"cpu:1", "there is 1"},
        {"cpu:sm_1", "the known ones are"},
    };
    for (auto const& known : cases) {
        Error const error = errorOf([&] { chosenBy<Absent, Mock, Cpu>(known.first); });
        CHECK(error.kind() == ErrorKind::noDevice);
        CHECK(mentions(error, std::string{"SURI_DEVICE is \""} + known.first + "\""));
        CHECK(mentions(error, known.second));
    }
}

TEST_CASE("an API without a driver lists no devices") {
    CHECK(devices<Absent>().empty());
}

TEST_CASE("a switch that is neither on nor off is refused") {
    char const* const name = GENERATE("SURI_LOG", "SURI_SYNC");
    Variable const variable{name, "maybe"};
    CHECK(mentions(errorOf([] { Queue{Device<Cpu>{}}.wait(); }), std::string{name} + " is \"maybe\""));
}

} // namespace suri::test::dispatch_test
