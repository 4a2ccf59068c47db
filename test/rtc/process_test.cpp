#include "support/device.hpp"

#include <suri/support/process.hpp>

#include <thread>

namespace suri::test::process {

using detail::runProcess;

TEST_CASE("a program gets its arguments as they are, and no input", "[process]") {
    CHECK(runProcess({"printf", "[%s]", "a b", "$HOME; `x` *", ""}).output == "[a b][$HOME; `x` *][]");
    CHECK(runProcess({"cat"}).output.empty());
}

TEST_CASE("a program's status and both of its streams come back, however long", "[process]") {
    auto const result = runProcess({"sh", "-c", "head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero; exit 3"});
    CHECK(result.status == 3);
    CHECK(result.errors.size() == 300'000);
    CHECK(result.output.size() == 200'000);
    CHECK(runProcess({"sh", "-c", "kill -TERM $$"}).status == 128 + SIGTERM);
}

TEST_CASE("a program that cannot be run is named", "[process]") {
    Error const missing = errorOf([] { runProcess({"suri-absent"}); });
    CHECK(mentions(missing, "cannot run \"suri-absent\": there is no such program"));
    CHECK(missing.nativeCode() == ENOENT);
    CHECK(errorOf([] { runProcess({"/"}); }).nativeCode() == EACCES);
    CHECK(errorOf([] { runProcess({}); }).kind() == ErrorKind::invalidArgument);
    CHECK(mentions(errorOf([] { runProcess({"echo", std::string{"a\0b", 3}}); }), "null byte"));
}

TEST_CASE("threads run programs at the same time", "[process]") {
    std::string outputs[4];
    std::thread threads[4];
    for (int i = 0; i < 4; ++i)
        threads[i] = std::thread{[&outputs, i] { outputs[i] = runProcess({"echo", std::to_string(i)}).output; }};
    for (std::thread& thread : threads)
        thread.join();
    CHECK(outputs[0] + outputs[1] + outputs[2] + outputs[3] == "0\n1\n2\n3\n");
}

} // namespace suri::test::process
